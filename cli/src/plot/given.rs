//! Panels that bring in the first given column, since a test compares only rows alike in it.

use super::axis::Axis;
use super::panel::{Area, Mark, frame};
use super::scene::Scene;
use super::style::{GREY, SCORE, SIDES};
use anyhow::Result;
use samedist::text::shortened;

/// The marks of the classes of a given column. More could not be told apart.
const CLASSES: [Mark; 3] = [Mark::Dot(SIDES[0]), Mark::Triangle(SIDES[1]), Mark::Dot(SCORE)];

fn given_name(scene: &Scene) -> String {
    shortened(scene.study.data.chosen_by("given")[0], 24)
}

/// Two samples in one column, against the given one.
pub fn samples(scene: &Scene, y: &Axis, area: &Area) -> Result<()> {
    let data = scene.study.data;
    let x = Axis::of_given(scene.study, given_name(scene));
    let mut legend = Vec::from_iter([0, 1].map(|side| (scene.mark(side), scene.sample_name(side))));
    legend.extend(scene.sizes_note());
    let canvas = frame(area, "Among rows that are alike", [&x, y], &legend)?;
    let place = |row: usize| {
        x.scattered(data.given_cell(row, 0), row).zip(y.scattered(data.cell(row, y.column), row))
    };
    scene.scatter(&canvas, place, |side, _| scene.mark(side))
}

/// Two variables, with each row marked by its class in the given column.
pub fn variables(scene: &Scene, [x, y]: [&Axis; 2], area: &Area) -> Result<()> {
    let (data, classes) = (scene.study.data, classes(scene));
    let (field, name) = (&data.given()[0], given_name(scene));
    let words = |&[low, high]: &[f64; 2]| match low == high {
        true => format!("{name} = {}", field.show(low)),
        false => format!("{name} from {} to {}", field.show(low), field.show(high)),
    };
    let class = |row: usize| {
        classes.iter().position(|[low, high]| (low..=high).contains(&&data.given_cell(row, 0)))
    };
    let mut legend = Vec::from_iter(CLASSES.into_iter().zip(classes.iter().map(words)));
    if scene.rows[0].iter().any(|&row| class(row).is_none()) {
        legend.push((Mark::Dot(GREY), "other rows".into()));
    }
    legend.extend(scene.sizes_note());
    let canvas = frame(area, "Among rows that are alike", [x, y], &legend)?;
    let mark = |_, row| class(row).map_or(Mark::Dot(GREY), |class| CLASSES[class]);
    scene.scatter(&canvas, |row| scene.position([x, y], row), mark)
}

/// The least and greatest cell of each class: the commonest labels, or equal shares of numbers.
fn classes(scene: &Scene) -> Vec<[f64; 2]> {
    let cells = scene.rows[0].iter().map(|&row| scene.study.data.given_cell(row, 0));
    let mut cells = Vec::from_iter(cells.filter(|cell| !cell.is_nan()));
    cells.sort_by(f64::total_cmp);
    let mut ties = Vec::from_iter(cells.chunk_by(|a, b| a == b));
    if scene.study.data.given()[0].has_labels() || ties.len() <= CLASSES.len() {
        ties.sort_by_key(|tied| std::cmp::Reverse(tied.len()));
        return ties.iter().take(CLASSES.len()).map(|tied| [tied[0]; 2]).collect();
    }
    let share = |cell: f64| CLASSES.len() * cells.partition_point(|&at| at < cell) / cells.len();
    let classes = cells.chunk_by(|&a, &b| share(a) == share(b));
    classes.map(|class| [class[0], class[class.len() - 1]]).collect()
}
