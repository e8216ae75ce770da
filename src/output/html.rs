//! One page that needs nothing else: the chart, the table and where they came from.

use std::io::Write;

use maud::{DOCTYPE, PreEscaped, html};

use super::{Display, about, svg};
use crate::error::Result;
use crate::table::Table;
use crate::text::visible;

pub fn write(table: &Table, out: &mut dyn Write) -> Result<()> {
    let displays = Display::of_columns(table);
    let class = |display: &Display| display.is_numeric().then_some("number");
    let facts = about(table);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                link rel="icon" href="data:,";
                title { (visible(&table.title)) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (visible(&table.title)) }
                @if let Some(lead) = &table.lead { p { (visible(lead)) } }
                @if let Some(footer) = table.footer() { p.rule { (visible(&footer)) } }
                @for warning in table.notes.warnings() {
                    p.warning { b { "Warning: " } (visible(warning)) }
                }
                main {
                    div.scroll tabindex="0" role="region" aria-label="Results" {
                        table {
                            thead { tr { @for (name, display) in table.names().zip(&displays) {
                                th scope="col" class=[class(display)] { (visible(name)) }
                            } } }
                            tbody { @for row in table.rows() {
                                tr { @for display in &displays {
                                    td class=[class(display)] { (display.text(row)) }
                                } }
                            } }
                        }
                    }
                    @if let Some(chart) = svg::chart(table, &displays) { (chart) }
                }
                h2 { "About" }
                dl { @for (label, text) in &facts { dt { (label) } dd { (text) } } }
                @if let Some(sql) = &table.sql { details { summary { "SQL" } pre { (sql) } } }
            }
        }
    };
    Ok(writeln!(out, "{}", page.into_string())?)
}
