//! The tables of one job, as the library takes them and as reports and plots look at them.

use anyhow::{Result, anyhow};
use samedist::{Column, Sample};
use samedist_cli::table::{Field, Frame, LeftOut, Table};

pub struct Data {
    /// For paired tables, the columns of X and then those of Y.
    pub fields: Vec<Field>,
    pub tables: Vec<Table>,
    /// What to call each table.
    pub labels: Vec<String>,
    pub left_out: Vec<LeftOut>,
    /// Whether the tables stand side by side, rather than one above the other.
    paired: bool,
}

impl Data {
    pub fn new(Frame { fields, tables, left_out }: Frame) -> Self {
        let labels = tables.iter().map(|table| table.source.clone()).collect();
        Self { fields, tables, labels, left_out, paired: false }
    }

    pub fn paired(mut x: Frame, y: Frame) -> Self {
        x.fields.extend(y.fields);
        x.tables.extend(y.tables);
        x.left_out.extend(y.left_out);
        x.left_out.dedup_by(|a, b| a.name == b.name);
        Self { paired: true, ..Self::new(x) }
    }

    /// A cell, with rows and columns counted over all tables.
    pub fn cell(&self, row: usize, column: usize) -> f64 {
        let first = &self.tables[0];
        let (table, row, column) =
            match (row.checked_sub(first.rows()), column.checked_sub(first.width())) {
                (Some(row), _) => (&self.tables[1], row, column),
                (_, Some(column)) => (&self.tables[1], row, column),
                _ => (first, row, column),
            };
        table.cells()[row * table.width() + column]
    }

    /// A column's name. Paired tables may use the same names, so there it says which it is.
    pub fn name(&self, column: usize) -> String {
        let Field { name, named, .. } = &self.fields[column];
        let (x, y) = self.fields.split_at(self.tables[0].width());
        let (side, others) = if column < x.len() { ("X", y) } else { ("Y", x) };
        let ambiguous =
            self.paired && (!named || others.iter().take(1000).any(|other| other.name == *name));
        if ambiguous { format!("{name} of {side}") } else { name.clone() }
    }

    /// Lends the description of the columns that the library takes.
    pub fn with_columns<T>(&self, work: impl FnOnce(&[Column]) -> T) -> T {
        let levels = self
            .fields
            .iter()
            .map(|field| Some(field.levels.as_ref()?.iter().map(String::as_str).collect()));
        let levels: Vec<Option<Vec<&str>>> = levels.collect();
        let names = Vec::from_iter(self.fields.iter().map(Field::name_to_save));
        let columns = names
            .iter()
            .zip(&levels)
            .map(|(name, levels)| Column { name, levels: levels.as_deref() });
        work(&columns.collect::<Vec<_>>())
    }
}

pub fn sample(table: &Table) -> Result<Sample<'_>> {
    Ok(Sample::row_major(table.cells(), table.width())?)
}

/// The library's error in the user's terms. `tables` gives the table behind each of the call's
/// arguments; any other argument is a flag.
pub fn located(error: samedist::Error, tables: &[(&str, &Table)]) -> anyhow::Error {
    let Some(argument) = error.argument() else { return error.into() };
    let place = match tables.iter().find(|table| table.0 == argument) {
        Some((_, table)) => table.place(error.row(), error.column()),
        None => match argument {
            "y_bandwidth" => "--y-bandwidth, or a second --bandwidth".into(),
            "network" | "columns" | "rows" => return anyhow!("{}", error.cause()),
            flag => format!("--{}", flag.replace('_', "-")),
        },
    };
    anyhow!("{place}: {}", error.cause())
}
