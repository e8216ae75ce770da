//! A chart as a picture: alone with its title and source, or within a page.

use std::io::Write;

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::marks::{self, along, rgb};
use super::plot::{Item, PALETTE, Plot};
use super::words;
use crate::error::{Result, problem};
use crate::table::{Shape, Table};
use crate::text::visible;

pub const STYLE: &str = include_str!("chart.css");
/// Narrow enough that its text can still be read when a phone shrinks it.
const WIDTH: f64 = 520.0;
const MARGIN: f64 = 14.0;
const RIGHT: f64 = WIDTH - MARGIN;
const ROW: f64 = 23.0;
/// A generous width for a letter of 13 pixels, as the reader's font is not known.
const LETTER: f64 = 7.4;
const LONGEST_LABEL: usize = 24;
const LINES_HEIGHT: f64 = 260.0;

pub fn write(table: &Table, out: &mut dyn Write) -> Result<()> {
    let plot = Plot::of(table);
    if plot.is_none() && !table.columns.is_empty() {
        return Err(problem(
            "this result has no chart",
            "Export it as HTML. The reports with a chart, if anyone is ranked, are leaderboard, medal-table, best-rank, \
             trend, rank-range, explain, sensitivity and impact.",
        ));
    }
    let (mut canvas, title) = (Canvas::default(), words::title(table));
    canvas.y = MARGIN;
    canvas.paragraph(&title, "title", 18.0);
    match &plot {
        Some(plot) => canvas.chart(plot),
        None => {
            table.lead.iter().chain(&table.sentences).for_each(|text| canvas.paragraph(&visible(text), "label", 13.0))
        }
    }
    canvas.y += 8.0;
    table.caption.iter().for_each(|caption| canvas.paragraph(&visible(caption), "caption", 13.0));
    let files = table.sources.iter().filter(|(label, _)| *label == "Source file").map(|(_, file)| file).join("; ");
    let source = (!files.is_empty()).then(|| format!("Data: {files}."));
    for text in table
        .footer()
        .into_iter()
        .chain(words::outline(table))
        .chain(words::caveats(table))
        .chain(words::choices(table))
        .chain(source)
    {
        canvas.paragraph(&visible(&text), "soft", 11.0);
    }
    let height = (canvas.y + MARGIN).ceil();
    let picture = html! {
        svg.chart xmlns="http://www.w3.org/2000/svg" width=(WIDTH) height=(height) viewBox={ "0 0 " (WIDTH) " " (height) } role="img" {
            title { (title) }
            style { (PreEscaped(STYLE)) }
            rect.paper width="100%" height="100%" {}
            (PreEscaped(canvas.drawn))
        }
    };
    // XML has no way to write these two.
    Ok(writeln!(out, "{}", picture.into_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))?)
}

pub fn within_page(plot: &Plot) -> Markup {
    let mut canvas = Canvas::default();
    canvas.chart(plot);
    html! {
        svg.chart viewBox={ "0 0 " (WIDTH) " " (canvas.y.ceil()) } role="img" aria-label=(plot.title) { (PreEscaped(canvas.drawn)) }
    }
}

/// Drawn from the top down.
#[derive(Default)]
struct Canvas {
    drawn: String,
    y: f64,
}

impl Canvas {
    fn draw(&mut self, markup: Markup) {
        self.drawn += &markup.into_string();
    }

    fn text(&mut self, (x, y): (f64, f64), class: &str, text: &str) {
        self.draw(html! { text class=(class) x=(x.round()) y=(y.round()) { (text) } });
    }

    fn paragraph(&mut self, text: &str, class: &str, size: f64) {
        let letter = size * if class == "title" { 0.66 } else { 0.55 };
        for line in wrapped(text, ((RIGHT - MARGIN) / letter) as usize) {
            self.y += size * 1.35;
            self.text((MARGIN, self.y - size * 0.3), class, &line);
        }
        self.y += 3.0;
    }

    fn chart(&mut self, plot: &Plot) {
        self.paragraph(&plot.title, "caption", 13.0);
        let mut x = RIGHT;
        for (sign, colour, name) in marks::key(plot) {
            let name = clipped(name, 2 * LONGEST_LABEL);
            let width = room(&name) + 26.0;
            if x + width > RIGHT {
                (x, self.y) = (MARGIN, self.y + 18.0);
            }
            self.draw(html! { text x=(x.round()) y=(self.y.round() - 4.0) { tspan fill=[colour.map(rgb)] { (sign) } " " (name) } });
            x += width;
        }
        self.y += 6.0;
        if plot.shape == Shape::Lines { self.lines(plot) } else { self.rows(plot) }
    }

    fn rows(&mut self, plot: &Plot) {
        let widest = |text: fn(&Item) -> String| plot.items.iter().map(|item| room(&text(item))).fold(0.0, f64::max);
        let (left, extent) = ((MARGIN + widest(label) + 16.0).round(), plot.extent());
        let width = (RIGHT - left - widest(|item| item.figure.clone()) - 12.0).max(60.0).round();
        if plot.shape != Shape::Bars {
            self.y += 14.0;
            for rank in ticks(extent.1, (width / 45.0) as usize) {
                self.text((left + width * along(rank, extent), self.y - 3.0), "soft middle", &rank.to_string());
            }
        }
        let mut group = &None;
        for item in &plot.items {
            if let Some(name) = item.group.as_ref().filter(|_| item.group != *group) {
                (group, self.y) = (&item.group, self.y + ROW + 4.0);
                self.text((MARGIN, self.y - 7.0), "group", &clipped(name, 56));
            }
            let (top, class) = (self.y.round(), if item.is_marked { "marked" } else { "label" });
            let end = match plot.shape {
                Shape::Bars => along(item.spans().iter().fold(0.0, |end, span| span.1.max(end)), extent) * width + 6.0,
                _ => width + 12.0,
            };
            self.draw(html! {
                @if item.is_marked { rect.band x=(MARGIN - 4.0) y=(top) width=(RIGHT - MARGIN + 8.0) height=(ROW) {} }
                svg x=(left) y=(top + 3.0) width=(width) height=(marks::HEIGHT) overflow="visible" { (marks::of(plot, item, extent)) }
            });
            self.text((MARGIN, top + 16.0), class, &label(item));
            self.text((left + end, top + 16.0), class, &item.figure);
            self.y += ROW;
        }
    }

    fn lines(&mut self, plot: &Plot) {
        let end_label = |item: &Item| format!("{} {}", item.figure, label(item));
        let labels = plot.items.iter().map(|item| room(&end_label(item))).fold(0.0, f64::max);
        let (left, right, top, extent) =
            (MARGIN + 34.0, (RIGHT - labels - 26.0).max(200.0), self.y + 8.0, plot.extent());
        let height = (40.0 * extent.1).clamp(18.0 * plot.items.len() as f64, LINES_HEIGHT);
        let last = plot.series.len() - 1;
        let x = |turn: usize| (left + (right - left) * turn as f64 / last.max(1) as f64).round();
        let y = |rank: f64| (top + height * along(rank, extent)).round();
        for rank in ticks(extent.1, 8) {
            self.draw(html! { line.grid x1=(left) x2=(right.round()) y1=(y(rank)) y2=(y(rank)) {} });
            self.text((left - 10.0, y(rank) + 4.0), "soft end", &rank.to_string());
        }
        let periods = plot.series.iter().map(|period| clipped(&period.name, 14)).collect_vec();
        let widest = periods.iter().map(|period| room(period)).fold(1.0, f64::max);
        let step = ((widest + LETTER) * last as f64 / (right - left)).ceil().max(1.0) as usize;
        for turn in (0..=last).rev().step_by(step) {
            self.text((x(turn), top + height + 22.0), "soft middle", &periods[turn]);
        }
        let mut ends = Vec::new();
        for (item, colour) in plot.items.iter().zip(PALETTE.map(rgb)).rev() {
            let points = item.values.iter().enumerate().map(|(turn, rank)| rank.map(|rank| (x(turn), y(rank))));
            let points = points.collect_vec();
            // A period without a rank breaks the line.
            let path = (points.split(Option::is_none).filter(|run| !run.is_empty()))
                .map(|run| format!("M{}", run.iter().flatten().map(|(x, y)| format!("{x} {y}")).join("L")))
                .join("");
            self.draw(html! {
                path.trend d=(path) stroke=(colour) stroke-width=(if item.is_marked { 4 } else { 2 }) {}
                @for (x, y) in points.iter().flatten() { circle cx=(x) cy=(y) r=(if last > 12 { 2 } else { 4 }) fill=(colour) {} }
            });
            ends.extend(points.iter().flatten().last().map(|&end| (end, item, colour)));
        }
        ends.reverse();
        ends.sort_by(|a, b| a.0.1.total_cmp(&b.0.1));
        let mut place = f64::MIN;
        for (at, ((x, y), item, colour)) in ends.iter().enumerate() {
            // Labels keep clear of each other, and leave room for those below.
            place = y.max(place + 16.0).min(top + height - 16.0 * (ends.len() - 1 - at) as f64);
            self.draw(html! { path.leader d={ "M" (x) " " (y) "H" (right.round()) "L" (right.round() + 18.0) " " (place) } stroke=(colour) {} });
            self.draw(html! { circle cx=(right.round() + 18.0) cy=(place) r="4" fill=(colour) {} });
            self.text((right + 26.0, place + 4.0), if item.is_marked { "marked" } else { "label" }, &end_label(item));
        }
        self.y = top + height + 30.0;
    }
}

fn label(item: &Item) -> String {
    let suffix = clipped(&item.suffix, LONGEST_LABEL - 8);
    clipped(&item.name, LONGEST_LABEL.saturating_sub(suffix.width())) + &suffix
}

fn room(text: &str) -> f64 {
    text.width() as f64 * LETTER
}

/// Where to cut a text so that it is no wider than so many letters.
fn cut(text: &str, most: usize) -> Option<usize> {
    let mut width = 0;
    text.char_indices().find_map(|(at, c)| {
        width += c.width().unwrap_or(0);
        (width > most).then_some(at)
    })
}

fn clipped(text: &str, most: usize) -> String {
    cut(text, most).map_or_else(|| text.into(), |end| format!("{}…", text[..end].trim_end()))
}

fn wrapped(mut text: &str, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    while let Some(end) = cut(text, most) {
        let end = text[..end].rfind(' ').filter(|&space| space > 0).unwrap_or(end);
        lines.push(text[..end].into());
        text = text[end..].trim_start();
    }
    lines.push(text.into());
    lines
}

/// Rank 1, and no more than so many round ranks after it.
fn ticks(worst: f64, most: usize) -> impl Iterator<Item = f64> {
    let mut steps = (0..9).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    let step = steps.find(|step| worst / step <= most.max(1) as f64).unwrap_or(worst);
    let round = (1..).map(move |count| step * f64::from(count)).take_while(move |&rank| rank <= worst);
    [1.0].into_iter().chain(round.filter(|&rank| rank > 1.0))
}
