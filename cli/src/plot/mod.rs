//! A result as an SVG picture: the data, what the test found in it, and the null distribution.
//! `stream` draws what a monitor watched.

mod axis;
mod distribution;
mod given;
mod groups;
mod line;
mod map;
mod null;
mod pairs;
mod panel;
pub mod recording;
mod scene;
pub mod stream;
mod strip;
mod style;

use crate::report::study::Study;
use anyhow::Result;
use axis::Axis;
use panel::{Area, PANEL, picture};
use samedist::Question;
use samedist::text::{listed, shortened};
use scene::Scene;
use style::capitalised;

/// Characters of groups' names that fit under the heading of the narrowest picture.
const LISTED_WIDTH: usize = 66;

type Drawing<'a> = Box<dyn Fn(&Area) -> Result<()> + 'a>;

pub fn svg(study: &Study) -> Result<String> {
    let (outcome, telling) = (study.outcome, study.report.telling_columns());
    let axes: Vec<Axis> = shown_columns(study, &telling)
        .into_iter()
        .map(|column| Axis::of_column(study, column))
        .collect();
    let scene = &Scene::new(study, telling.len() > axes.len());
    let mut panels = data_panels(scene, &axes, &telling)?;
    panels.extend(design_panels(scene, &axes, telling.first()));
    panels.push(Box::new(|area| null::draw(outcome, area)));

    let heading = format!("{} ({})", capitalised(outcome.verdict()), study.report.p_value());
    let subject = format!("{}: {}", outcome.method.title(), subject(study));
    picture((PANEL.0 * panels.len() as u32, PANEL.1), [&heading, &subject], |area| {
        let areas = area.split_evenly((1, panels.len()));
        panels.iter().zip(&areas).try_for_each(|(draw, area)| draw(area))
    })
}

/// The panels of the tested columns.
fn data_panels<'a>(
    scene: &'a Scene,
    axes: &'a [Axis],
    telling: &[usize],
) -> Result<Vec<Drawing<'a>>> {
    let (study, outcome) = (scene.study, scene.study.outcome);
    let mut panels: Vec<Drawing> = Vec::new();
    match axes {
        _ if study.report.has_many_groups() => {
            for x in axes {
                panels.push(Box::new(move |area| groups::histograms(scene, x, area)));
            }
        }
        [x, y] if study.question() == Question::Independence && outcome.design.strata > 0 => {
            panels.push(Box::new(move |area| given::variables(scene, [x, y], area)));
        }
        _ if study.distribution.is_some() => {
            let curves = std::rc::Rc::new(distribution::Curves::new(study, telling[0])?);
            let shared = curves.clone();
            panels.push(Box::new(move |area| shared.functions(area)));
            panels.push(Box::new(move |area| curves.normal_scores(area)));
        }
        [x, y] => {
            let grid = std::rc::Rc::new(map::Grid::new(scene, x, y)?);
            let shared = grid.clone();
            panels.push(Box::new(move |area| shared.witness(area)));
            if outcome.surface.is_some() {
                panels.push(Box::new(move |area| grid.score(area)));
            }
            // A histogram shows how a column misfits, but nothing of a dependence.
            let is_named = |axis: &Axis| outcome.columns[axis.column].change.is_some();
            let has_histograms = match study.question() {
                Question::Independence => false,
                Question::GoodnessOfFit if is_named(x) || is_named(y) => true,
                _ => outcome.surface.is_none(),
            };
            if has_histograms {
                panels.push(Box::new(move |area| {
                    let halves = area.split_evenly((2, 1));
                    line::histogram(scene, x, &halves[0]).and(line::histogram(scene, y, &halves[1]))
                }));
            }
        }
        axes => {
            let x = &axes[0];
            panels.push(Box::new(move |area| line::histogram(scene, x, area)));
            // With given columns, the witness is no function of this one.
            if outcome.design.strata == 0 {
                panels.push(Box::new(move |area| line::witness(scene, x, area)));
            }
        }
    }
    Ok(panels)
}

/// For two samples, the panels that show which rows were compared, in the most `telling` column.
fn design_panels<'a>(
    scene: &'a Scene,
    axes: &'a [Axis],
    telling: Option<&usize>,
) -> Vec<Drawing<'a>> {
    let (study, design) = (scene.study, scene.study.outcome.design);
    let axis = axes.iter().find(|axis| Some(&axis.column) == telling).unwrap_or(&axes[0]);
    let mut panels: Vec<Drawing> = Vec::new();
    if study.question() != Question::TwoSample || study.report.has_many_groups() {
        return panels;
    }
    if design.pairs > 0 {
        panels.push(Box::new(move |area| pairs::scatter(scene, axis.column, area)));
    }
    if design.strata > 0 {
        panels.push(Box::new(move |area| given::samples(scene, axis, area)));
    }
    panels
}

/// What was tested, for the line under the heading.
fn subject(study: &Study) -> String {
    let titles = &study.data.titles;
    let against = |sample: String, model: &String| format!("{sample} against {model}");
    match &titles[..] {
        [_, _, _, ..] => {
            let names = (0..titles.len()).map(|group| study.report.group_name(group));
            let names = format!(" ({})", listed(names));
            let fits = names.chars().count() <= LISTED_WIDTH;
            format!("{} groups{}", titles.len(), if fits { &names } else { "" })
        }
        [x, y] if x != y => format!("X is {}, and Y is {}", shortened(x, 36), shortened(y, 36)),
        _ => shortened(&study.model.iter().fold(titles[0].clone(), against), 84),
    }
}

/// One or two columns: the most telling, and for two variables one of each.
fn shown_columns(study: &Study, telling: &[usize]) -> Vec<usize> {
    let split = study.data.tables[0].width();
    let mut shown = match study.question() {
        Question::Independence => {
            let best =
                |first: bool| telling.iter().copied().find(|&column| (column < split) == first);
            vec![best(true).unwrap_or(0), best(false).unwrap_or(split)]
        }
        _ if telling.is_empty() => vec![0],
        _ => telling.iter().copied().take(2).collect(),
    };
    if telling.len() <= 2 {
        shown.sort_unstable();
    }
    shown
}
