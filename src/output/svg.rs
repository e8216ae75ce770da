//! A page's bar chart. Widths are in percent and text in pixels, so it reads on any screen.

use maud::{Markup, html};

use super::{Display, series_colour};
use crate::number::Decimal;
use crate::table::{Cell, Table};
use crate::text::{shortened, visible};

const ROW_HEIGHT: usize = 32;

pub fn chart(table: &Table, displays: &[Display]) -> Option<Markup> {
    let (chart, title, rows) = table.bars()?;
    let value = |row: &[Cell], column: usize| row[column].as_f64().unwrap_or(0.0);
    let sums: Vec<f64> = rows.iter().map(|row| chart.series.iter().map(|&column| value(row, column)).sum()).collect();
    let (low, high) = sums.iter().fold((0.0, 0.0), |(low, high), &sum| (sum.min(low), sum.max(high)));
    let percent = |length: f64| format!("{:.2}%", 100.0 * length / (high - low).max(f64::MIN_POSITIVE));
    let colour = |column: usize| format!("#{:06x}", series_colour(&table.columns[column].name));
    let figure = |row: &[Cell], sum: f64| match chart.series[..] {
        [only] => displays[only].text(&row[only]),
        _ => Decimal::whole(sum as i128).to_string(),
    };
    Some(html! {
        figure {
            figcaption {
                (visible(&title))
                @for &column in chart.series.iter().filter(|_| chart.series.len() > 1) {
                    " " span.key { span style={ "color:" (colour(column)) } { "■ " } (table.columns[column].name) }
                }
            }
            svg width="100%" height=(rows.len() * ROW_HEIGHT) role="img" aria-label=(visible(&title)) {
                @for (at, (row, &sum)) in rows.iter().zip(&sums).enumerate() {
                    @let top = at * ROW_HEIGHT;
                    text x="0" y=(top + 14) { (shortened(&displays[chart.label].text(&row[chart.label]), 34)) }
                    text x="100%" y=(top + 14) text-anchor="end" { (figure(row, sum)) }
                    @for (part, &column) in chart.series.iter().enumerate() {
                        @let before: f64 = chart.series[..part].iter().map(|&earlier| value(row, earlier)).sum();
                        @let length = value(row, column);
                        rect x=(percent(before + length.min(0.0) - low)) y=(top + 19) width=(percent(length.abs())) height="9" fill=(colour(column)) {}
                    }
                }
            }
        }
    })
}
