//! A workbook's own kind of chart. It draws from a hidden sheet, so sorting the results does not scramble it.

use rust_xlsxwriter::{
    Chart, ChartAxisLabelPosition, ChartDataLabel, ChartDataLabelPosition, ChartFont, ChartFormat, ChartLegendPosition,
    ChartLine, ChartMarker, ChartMarkerType, ChartPoint, ChartSolidFill, ChartType, Color, Worksheet,
};

use crate::error::Result;
use crate::output::plot::{MARKED, PALETTE, Plot};
use crate::table::Shape;
use crate::text::shortened;

/// The columns of the hidden sheet, which has the title and the series' names over a row for each item.
const LABEL: u16 = 0;
const FIRST_SERIES: u16 = 1;
const LONGEST_TEXT: usize = 250;

pub struct Source<'p> {
    pub plot: &'p Plot,
    pub sheet: &'p str,
}

impl Source<'_> {
    /// Every text reaches the chart through a cell, where none can be taken for a reference.
    pub fn write(&self, sheet: &mut Worksheet) -> Result<()> {
        let plot = self.plot;
        sheet.set_name(self.sheet)?.set_hidden(true).write_string(0, LABEL, shortened(&plot.title, LONGEST_TEXT))?;
        self.best_column().map(|column| sheet.write_string(0, column, "Best")).transpose()?;
        for (column, series) in (FIRST_SERIES..).zip(&plot.series) {
            sheet.write_string(0, column, shortened(&series.name, LONGEST_TEXT))?;
        }
        for (row, item) in (1..).zip(&plot.items) {
            let group = item.group.as_ref().map(|group| format!("{group}: ")).unwrap_or_default();
            let label = format!("{}{group}{}", if item.is_marked { "► " } else { "" }, item.label());
            // A stack has no label of its own, and LibreOffice shows none that is taken from a cell.
            let total = if plot.is_stacked() { format!(": {}", item.figure) } else { String::new() };
            sheet.write_string(row, LABEL, format!("{}{total}", shortened(&label, LONGEST_TEXT)))?;
            if let (Some(column), Some(best)) = (self.best_column(), item.least()) {
                sheet.write_number(row, column, best)?;
            }
            for (column, value) in (FIRST_SERIES..).zip(&item.values) {
                value.map(|value| sheet.write_number(row, column, value)).transpose()?;
            }
        }
        Ok(())
    }

    pub fn chart(&self) -> Chart {
        let mut chart = match self.plot.shape {
            Shape::Bars => self.bars(),
            Shape::Intervals | Shape::Methods | Shape::Moves => self.dots(),
            Shape::Lines => self.lines(),
        };
        chart.title().set_name((self.sheet, 0, LABEL)).set_font(ChartFont::new().set_size(12));
        if self.plot.is_stacked() || matches!(self.plot.shape, Shape::Intervals | Shape::Methods | Shape::Moves) {
            chart.legend().set_position(ChartLegendPosition::Bottom)
        } else {
            chart.legend().set_hidden()
        };
        if self.plot.shape != Shape::Bars {
            let (best, worst) = self.plot.extent();
            chart
                .y_axis()
                .set_reverse()
                .set_min(best)
                .set_major_unit(((worst - best + 1.0) / 10.0).ceil())
                .set_name("Rank");
            chart.y_axis().set_major_gridlines_line(ChartLine::new().set_color(0xDDDDDD));
            chart.x_axis().set_label_position(ChartAxisLabelPosition::High);
            chart.set_width(760).set_height(440);
        }
        chart.set_alt_text(shortened(&self.plot.title, LONGEST_TEXT)).show_hidden_data();
        chart
    }

    /// Where the series are methods, the best of their ranks follows them.
    fn best_column(&self) -> Option<u16> {
        (self.plot.shape == Shape::Methods).then_some(FIRST_SERIES + self.plot.series.len() as u16)
    }

    fn down(&self, column: u16) -> (&str, u32, u16, u32, u16) {
        (self.sheet, 1, column, self.plot.items.len() as u32, column)
    }

    /// Each bar's value, to as many decimals as the table shows.
    fn figures(&self) -> ChartDataLabel {
        let fractions = self.plot.items.iter().filter_map(|item| item.figure.split('.').nth(1));
        let decimals = fractions.map(|digits| digits.bytes().take_while(u8::is_ascii_digit).count()).max().unwrap_or(0);
        let format = format!("#,##0.{}", "0".repeat(decimals));
        let mut label = ChartDataLabel::new();
        label
            .show_value()
            .set_position(ChartDataLabelPosition::OutsideEnd)
            .set_num_format(format.trim_end_matches('.'));
        label
    }

    fn bars(&self) -> Chart {
        let (plot, is_stacked) = (self.plot, self.plot.is_stacked());
        let mut chart = Chart::new(if is_stacked { ChartType::BarStacked } else { ChartType::Bar });
        let fill = |colour: u32| {
            ChartFormat::new().set_solid_fill(ChartSolidFill::new().set_color(Color::RGB(colour))).clone()
        };
        for (column, part) in (FIRST_SERIES..).zip(&plot.series) {
            let series = chart.add_series().set_name((self.sheet, 0, column)).set_categories(self.down(LABEL));
            series.set_values(self.down(column)).set_gap(45);
            series.set_format(fill(part.colour).set_border(ChartLine::new().set_color(Color::White)));
            if !is_stacked {
                let point =
                    |is_marked| ChartPoint::new().set_format(&mut fill(if is_marked { MARKED } else { part.colour }));
                let points: Vec<_> = plot.items.iter().map(|item| point(item.is_marked)).collect();
                series.set_data_label(&self.figures()).set_points(&points);
            }
        }
        chart.y_axis().set_reverse().set_label_interval(1).set_label_position(ChartAxisLabelPosition::Low);
        let (low, high) = plot.extent();
        if high > low {
            let room = (high - low) * 0.25;
            chart.x_axis().set_min(if low < 0.0 { low - room } else { 0.0 }).set_max(high + room);
        }
        chart.x_axis().set_major_gridlines(false).set_hidden(true);
        chart.set_width(600).set_height(110 + 22 * plot.items.len() as u32);
        chart
    }

    /// Each one's ranks as markers, on an upright line from the best to the worst.
    fn dots(&self) -> Chart {
        use ChartMarkerType::{Circle, Diamond, LongDash, Square, Triangle};
        let (is_range, mut chart) = (self.plot.shape != Shape::Methods, Chart::new(ChartType::Line));
        let signs: &[_] = if is_range { &[LongDash, Circle] } else { &[Square, Diamond, Triangle, LongDash] };
        let own = (FIRST_SERIES..).zip(&self.plot.series).zip(signs.iter().cycle());
        let own =
            own.map(|((column, series), &sign)| (column, sign, if is_range { PALETTE[0] } else { series.colour }));
        let best = self.best_column();
        // Of a range, the actual rank is labelled.
        let labelled = best.unwrap_or(FIRST_SERIES + 1);
        for (column, sign, colour) in best.map(|column| (column, Circle, 0xC9CFD8)).into_iter().chain(own) {
            let series = chart.add_series().set_name((self.sheet, 0, column)).set_categories(self.down(LABEL));
            series.set_values(self.down(column)).set_format(ChartFormat::new().set_no_line());
            let mut format = ChartFormat::new();
            format.set_border(ChartLine::new().set_color(Color::RGB(colour)));
            format.set_solid_fill(ChartSolidFill::new().set_color(Color::RGB(colour)));
            // A disc behind the winning method's own marker.
            let size = if Some(column) == best { 14 } else { 7 };
            series.set_marker(ChartMarker::new().set_type(sign).set_size(size).set_format(&mut format));
            if column == labelled {
                series.set_data_label(ChartDataLabel::new().show_value().set_position(ChartDataLabelPosition::Right));
            }
        }
        chart.set_high_low_lines(true).x_axis().set_label_interval(1);
        chart
    }

    fn lines(&self) -> Chart {
        let (mut chart, last) = (Chart::new(ChartType::Line), FIRST_SERIES + self.plot.series.len() as u16 - 1);
        for ((row, item), colour) in (1..).zip(&self.plot.items).zip(PALETTE.map(Color::RGB)) {
            let across = |row: u32| (self.sheet, row, FIRST_SERIES, row, last);
            let series = chart.add_series().set_name((self.sheet, row, LABEL)).set_categories(across(0));
            series.set_values(across(row));
            series.set_format(ChartLine::new().set_color(colour).set_width(if item.is_marked { 3.5 } else { 1.75 }));
            let mut format = ChartFormat::new();
            format.set_no_border().set_solid_fill(ChartSolidFill::new().set_color(colour));
            series.set_marker(ChartMarker::new().set_type(ChartMarkerType::Circle).set_size(6).set_format(&mut format));
            let (end, mut name) = (item.values.iter().rposition(Option::is_some), ChartDataLabel::new());
            name.show_series_name().set_position(ChartDataLabelPosition::Right);
            let label =
                |turn| if Some(turn) == end { name.clone() } else { ChartDataLabel::new().set_hidden().to_custom() };
            series.set_data_label(&name).set_custom_data_labels(&(0..item.values.len()).map(label).collect::<Vec<_>>());
        }
        // The names need room on the right.
        chart
            .plot_area()
            .set_layout(&rust_xlsxwriter::ChartLayout::new().set_offset(0.08, 0.13).set_dimensions(0.72, 0.72));
        chart
    }
}
