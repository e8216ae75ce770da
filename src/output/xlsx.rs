//! A workbook ready to send on: typed cells, filters, a chart, and a sheet on where it came from.

use std::io::Write;

use rust_xlsxwriter::{
    Chart, ChartFont, ChartLegendPosition, ChartLine, ChartSolidFill, ChartType, Color, Format, FormatAlign,
    FormatBorder, Workbook, Worksheet,
};
use unicode_width::UnicodeWidthStr;

use super::{Display, about, series_colour};
use crate::error::{Result, problem};
use crate::fraction::Fraction;
use crate::table::{Cell, ColumnId, Style, Table};
use crate::text::{grouped, quoted, visible};

const RESULTS: &str = "Results";
const MAX_ROWS: usize = 1_048_576;
const MAX_CELL_LENGTH: usize = 32_767;
/// Excel rounds whole numbers from here up.
const INEXACT: Fraction = Fraction::whole(1_000_000_000_000_000);
/// In characters.
const WIDEST_COLUMN: usize = 50;
const WIDEST_HEADER: usize = 24;
const ABOUT_WIDTH: usize = 120;
/// What a line of that width surely holds, once it is broken between words.
const ABOUT_LINE: usize = 110;
const PADDING: usize = 2;
const LINE_HEIGHT: f64 = 15.0;

pub fn write(table: &Table, out: &mut dyn Write) -> Result<()> {
    refuse_past_limits(table)?;
    let mut workbook = Workbook::new();
    write_results(table, workbook.add_worksheet().set_name(RESULTS)?)?;
    write_about(table, workbook.add_worksheet().set_name("About")?)?;
    Ok(out.write_all(&workbook.save_to_buffer()?)?)
}

fn refuse_past_limits(table: &Table) -> Result<()> {
    const REMEDY: &str = "Nothing was cut: export it as CSV, or make it smaller.";
    if table.rows().len() >= MAX_ROWS {
        let what = format!(
            "the result has {} rows and a header, and a workbook holds {}",
            grouped(table.rows().len()),
            grouped(MAX_ROWS)
        );
        return Err(problem(what, REMEDY));
    }
    let texts = table
        .columns
        .iter()
        .flat_map(|column| column.iter())
        .filter_map(|cell| if let Cell::Text(text) = cell { Some(text) } else { None });
    match table
        .names()
        .map(Into::into)
        .chain(texts)
        .find(|text| text.len() > MAX_CELL_LENGTH && text.encode_utf16().count() > MAX_CELL_LENGTH)
    {
        Some(text) => Err(problem(
            format!("{} is longer than the {} characters that a cell holds", quoted(&text), grouped(MAX_CELL_LENGTH)),
            REMEDY,
        )),
        None => Ok(()),
    }
}

fn write_results(table: &Table, sheet: &mut Worksheet) -> Result<()> {
    let header = Format::new()
        .set_bold()
        .set_text_wrap()
        .set_align(FormatAlign::Top)
        .set_background_color(0xE4EAF2)
        .set_border_bottom(FormatBorder::Thin);
    let mut header_lines = 1;
    for (at, (display, name)) in Display::of_columns(table).into_iter().zip(table.names()).enumerate() {
        let (column, format) = (at as u16, cell_format(display));
        let aligned = if display.is_numeric() {
            header.clone().set_align(FormatAlign::Right)
        } else {
            header.clone().set_align(FormatAlign::Left).set_indent(1)
        };
        sheet.write_string_with_format(0, column, name, &aligned)?;
        let mut width = name.width().min(WIDEST_HEADER) + PADDING;
        for (row, cell) in (1..).zip(display.column.iter()) {
            width = width.max(display.text(row as usize - 1).width().min(WIDEST_COLUMN) + PADDING);
            match cell {
                Cell::Empty => continue,
                Cell::Text(text) => sheet.write_string_with_format(row, column, &*text, &format)?,
                Cell::Number(number) if display.column.style == Style::Exact && number.abs() >= INEXACT => {
                    sheet.write_string_with_format(row, column, number.to_string(), &format)?
                }
                number => sheet.write_number_with_format(row, column, number.as_f64().unwrap_or_default(), &format)?,
            };
        }
        header_lines = header_lines.max(name.width().div_ceil(width - PADDING).min(6));
        sheet.set_column_width(column, width as f64 + 1.0)?;
    }
    let last_column = table.columns.len().saturating_sub(1) as u16;
    // One more line keeps the filter buttons, which sit at the bottom, clear of the names.
    sheet.set_row_height(0, LINE_HEIGHT * (header_lines + 1) as f64)?.set_freeze_panes(1, 0)?.autofilter(
        0,
        0,
        table.rows().len() as u32,
        last_column,
    )?;
    sheet.set_landscape().set_print_fit_to_pages(1 + last_column / 16, 0).set_repeat_rows(0, 0)?;
    if let Some(chart) = chart(table) {
        sheet.set_column_width(last_column + 1, 3)?.insert_chart(1, last_column + 2, &chart)?;
    }
    Ok(())
}

fn cell_format(display: Display) -> Format {
    let decimals = display.decimals.map(|decimals| format!(".{}", "0".repeat(decimals)));
    let decimals = decimals.as_deref().map(|decimals| decimals.trim_end_matches('.'));
    let numbers = Format::new().set_align(FormatAlign::Right);
    match (display.column.style, decimals) {
        (Style::Text, _) => Format::new().set_num_format("@").set_align(FormatAlign::Left).set_indent(1),
        (Style::Large, Some(decimals)) => numbers.set_num_format(format!("#,##0{decimals}")),
        (_, Some(decimals)) => numbers.set_num_format(format!("0{decimals}")),
        (_, None) => numbers,
    }
}

fn chart(table: &Table) -> Option<Chart> {
    let (bars, title, rows) = table.bars()?;
    let is_stacked = bars.series.len() > 1;
    let mut chart = Chart::new(if is_stacked { ChartType::BarStacked } else { ChartType::Bar });
    let cells = |column: ColumnId| (RESULTS, 1, column.index() as u16, rows.len() as u32, column.index() as u16);
    for &column in &bars.series {
        let colour = Color::RGB(series_colour(&table[column].name));
        let series = chart
            .add_series()
            .set_name((RESULTS, 0, column.index() as u16))
            .set_categories(cells(bars.label))
            .set_values(cells(column));
        series.set_format(ChartSolidFill::new().set_color(colour)).set_gap(45);
    }
    chart.title().set_name(visible(&title).as_ref()).set_font(ChartFont::new().set_size(12));
    chart.y_axis().set_reverse().set_label_interval(1).set_label_position(rust_xlsxwriter::ChartAxisLabelPosition::Low);
    chart.x_axis().set_major_gridlines_line(ChartLine::new().set_color(0xDDDDDD)).set_num_format("General");
    // A bar's length is honest only from zero.
    if rows.clone().all(|row| bars.series.iter().all(|&column| table[column].cell(row).as_f64() >= Some(0.0))) {
        chart.x_axis().set_min(0);
    }
    if is_stacked {
        chart.legend().set_position(ChartLegendPosition::Bottom)
    } else {
        chart.legend().set_hidden()
    };
    chart.set_alt_text(&*visible(&title)).set_width(560).set_height(130 + 21 * rows.len() as u32);
    Some(chart)
}

fn write_about(table: &Table, sheet: &mut Worksheet) -> Result<()> {
    let label = Format::new().set_bold().set_align(FormatAlign::Top);
    let (prose, code) = (
        Format::new().set_text_wrap().set_align(FormatAlign::Top),
        Format::new().set_text_wrap().set_font_name("Courier New").set_font_size(9),
    );
    sheet
        .set_column_width(0, 13)?
        .set_column_width(1, ABOUT_WIDTH as f64)?
        .set_screen_gridlines(false)
        .set_landscape()
        .set_print_fit_to_pages(1, 0);
    let facts = about(table);
    let facts = facts.iter().map(|(name, text)| (*name, text.as_str(), &prose));
    let sql = table
        .sql
        .iter()
        .flat_map(|sql| sql.lines().enumerate())
        .map(|(at, line)| (if at == 0 { "SQL" } else { "" }, line, &code));
    let mut row = 0;
    for (name, text, format) in facts.chain(sql) {
        if row as usize + text.len() / 1000 >= MAX_ROWS - 1 {
            return Err(problem(
                "the SQL has more lines than a workbook holds",
                "Export as CSV, and the SQL with --show-sql.",
            ));
        }
        sheet.write_string_with_format(row, 0, name, &label)?;
        let characters: Vec<char> = text.chars().collect();
        // A row shows some twenty lines at most, and not every spreadsheet fits its height unasked.
        for part in characters.chunks(20 * ABOUT_LINE) {
            sheet.write_string_with_format(row, 1, String::from_iter(part), format)?;
            sheet.set_row_height(row, LINE_HEIGHT * part.len().div_ceil(ABOUT_LINE) as f64)?;
            row += 1;
        }
        row += u32::from(characters.is_empty());
    }
    Ok(())
}
