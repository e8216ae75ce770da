//! One row's bar, interval or dots. Lengths are in percent, so they fit a table's cell or a picture alike.

use maud::{Markup, html};

use super::plot::{Item, MARKED, PALETTE, Plot};
use crate::table::Shape;

pub const HEIGHT: usize = 16;
const UP: u32 = PALETTE[0];
const DOWN: u32 = PALETTE[5];

pub fn rgb(colour: u32) -> String {
    format!("#{colour:06x}")
}

/// Where a value lies between the scale's ends, from 0 to 1.
pub fn along(value: f64, (low, high): (f64, f64)) -> f64 {
    (value - low) / (high - low).max(f64::MIN_POSITIVE)
}

pub fn of(plot: &Plot, item: &Item, extent: (f64, f64)) -> Markup {
    let percent = |share: f64| format!("{:.2}%", 100.0 * share);
    let x = |value: f64| percent(along(value, extent));
    let (middle, colour) = (HEIGHT / 2, rgb(if item.is_marked { MARKED } else { PALETTE[0] }));
    let ranks: Vec<f64> = item.values.iter().flatten().copied().collect();
    let (best, worst) = (item.least().unwrap_or(1.0), ranks.iter().copied().fold(1.0, f64::max));
    html! {
        @match plot.shape {
            Shape::Bars => {
                @for (series, (from, to)) in plot.series.iter().zip(item.spans()).filter(|(_, (from, to))| from < to) {
                    rect class=[plot.is_stacked().then_some("part")] x=(x(from)) y="1" height=(HEIGHT - 2)
                        width=(percent(along(to, extent) - along(from, extent)))
                        fill=(rgb(if item.is_marked && !plot.is_stacked() { MARKED } else { item.colour.unwrap_or(series.colour) })) {}
                }
                @if extent.0 < 0.0 { line.zero x1=(x(0.0)) x2=(x(0.0)) y1="0" y2=(HEIGHT) {} }
            }
            Shape::Intervals => {
                line.grid x1="0" x2="100%" y1=(middle) y2=(middle) {}
                line.range x1=(x(best)) x2=(x(worst)) y1=(middle) y2=(middle) stroke=(colour) {}
                @if let Some(&Some(rank)) = item.values.get(1) { circle.actual cx=(x(rank)) cy=(middle) r="3.5" {} }
            }
            Shape::Moves => {
                line.grid x1="0" x2="100%" y1=(middle) y2=(middle) {}
                @if let [Some(old), Some(new)] = item.values[..] {
                    line.move x1=(x(old)) x2=(x(new)) y1=(middle) y2=(middle) stroke=(rgb(if new < old { UP } else { DOWN })) {}
                }
                @if let Some(old) = item.values[0] { circle.old cx=(x(old)) cy=(middle) r="3.5" {} }
                @if let Some(new) = item.values[1] { circle.actual cx=(x(new)) cy=(middle) r="4.5" {} }
            }
            Shape::Methods | Shape::Lines => {
                line.grid x1="0" x2="100%" y1=(middle) y2=(middle) {}
                @for &rank in &ranks { circle.other cx=(x(rank)) cy=(middle) r="3" {} }
                circle.winner cx=(x(best)) cy=(middle) r="5.5" fill=(colour) {}
            }
        }
    }
}

/// What the marks mean: a sign, its colour if it has one, and words.
pub fn key(plot: &Plot) -> Vec<(&'static str, Option<u32>, &str)> {
    match plot.shape {
        Shape::Bars if plot.is_stacked() => {
            plot.series.iter().map(|series| ("■", Some(series.colour), series.name.as_str())).collect()
        }
        Shape::Intervals => vec![("●", None, "Rank"), ("▬", Some(PALETTE[0]), "From best to worst")],
        Shape::Moves => {
            vec![("○", None, "Before"), ("●", None, "After"), ("▬", Some(UP), "Up"), ("▬", Some(DOWN), "Down")]
        }
        Shape::Methods => vec![("●", Some(PALETTE[0]), "Best method"), ("○", None, "Other methods")],
        Shape::Bars | Shape::Lines => Vec::new(),
    }
}
