//! A page's bar chart. Widths are in percent and text in pixels, so it reads on any screen.

use maud::{Markup, html};

use super::{Display, series_colour};
use crate::table::{ColumnId, Table};
use crate::text::{shortened, visible};

const ROW_HEIGHT: usize = 32;

pub fn chart(table: &Table, displays: &[Display]) -> Option<Markup> {
    let (chart, title, rows) = table.bars()?;
    let value = |row: usize, column: ColumnId| table[column].cell(row).as_f64().unwrap_or(0.0);
    let sums: Vec<f64> = rows.clone().map(|row| chart.series.iter().map(|&column| value(row, column)).sum()).collect();
    let (low, high) = sums.iter().fold((0.0, 0.0), |(low, high), &sum| (sum.min(low), sum.max(high)));
    let percent = |length: f64| format!("{:.2}%", 100.0 * length / (high - low).max(f64::MIN_POSITIVE));
    let colour = |column: ColumnId| format!("#{:06x}", series_colour(&table[column].name));
    let figure = |row: usize, sum: f64| match chart.series[..] {
        [only] => displays[only.index()].text(row),
        _ => sum.to_string(),
    };
    Some(html! {
        figure {
            figcaption {
                (visible(&title))
                @for &column in chart.series.iter().filter(|_| chart.series.len() > 1) {
                    " " span.key { span style={ "color:" (colour(column)) } { "■ " } (table[column].name) }
                }
            }
            svg width="100%" height=(rows.len() * ROW_HEIGHT) role="img" aria-label=(visible(&title)) {
                @for (row, &sum) in rows.clone().zip(&sums) {
                    @let top = row * ROW_HEIGHT;
                    text x="0" y=(top + 14) { (shortened(&displays[chart.label.index()].text(row), 34)) }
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
