//! The report on a table with every kind of column. The R and Julia packages must print the same.

use crate::common::Folder;

const TABLE: &str = include_str!("../../../tests/data/mixed.csv");
const REPORT: &str = include_str!("../../../tests/data/mixed.txt");

#[test]
fn the_mixed_table_gives_the_shared_report() {
    let folder = Folder::new();
    folder.write("mixed.csv", TABLE);
    assert_eq!(folder.text("test mixed.csv --by arm --seed 1 --instruction-set portable"), REPORT);
}
