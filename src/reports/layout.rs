//! A report's columns, each defined once: its name, its style and its value.

use crate::chart::{Chart, Shape};
use crate::error::Result;
use crate::query::spec::{Aggregate, Expr, Key, Output, Query, Ranking};
use crate::resolve::{Audience, Context, Employees, Grouping, Shown};
use crate::store::Kind;
use crate::table::{Cells, Column, ColumnId, Style, Table};
use crate::text::{capitalised, made_distinct};

/// Columns whose names are words already. Any other keeps its name, unless it is given words.
const PLAIN_NAMES: &str = "rank employee country code group total average percentile score members gold silver bronze \
    points population period value change method query step project minimum remaining left scores decided_by tied \
    orderings median selected old_rank new_rank old_value new_value official_rank gold_weight silver_weight \
    bronze_weight best worst proven in_top ratio improbability";
const HEADINGS: [(&str, &str); 10] = [
    ("id", "ID"),
    ("gdp", "GDP"),
    ("project_rank", "Rank on it"),
    ("to_rise", "Needed to rise"),
    ("best_weights", "Weights at best"),
    ("worst_weights", "Weights at worst"),
    ("favourable_rate", "Favourable rate, %"),
    ("below_four_fifths", "Below four fifths"),
    ("by_file_order", "Decided by file order"),
    ("of", "Out of"),
];

pub struct Layout {
    table: Table,
    outputs: Vec<Output>,
    chart_outputs: Vec<Output>,
    /// The columns of `--show`, which follow all others.
    shown: Vec<Shown>,
}

impl Layout {
    pub fn new(title: &str, rule: String) -> Self {
        Self {
            table: Table { rule: Some(rule), ..Table::new(title) },
            outputs: Vec::new(),
            chart_outputs: Vec::new(),
            shown: Vec::new(),
        }
    }

    pub fn add(&mut self, name: &str, style: Style, value: Expr) -> ColumnId {
        if let Some((_, words)) = HEADINGS.iter().find(|(own, _)| *own == name) {
            self.heading(name, words);
        } else if PLAIN_NAMES.split(' ').any(|own| own == name) {
            self.heading(name, &capitalised(&name.replace('_', " ")));
        }
        self.add_as_named(name, style, value)
    }

    /// Adds a column that is headed by its name, as one with a user's header must be.
    pub fn add_as_named(&mut self, name: &str, style: Style, value: Expr) -> ColumnId {
        self.outputs.push(Output { name: name.into(), value, decimals: style.decimals() });
        self.table.add(name, style)
    }

    /// Gives a column its heading in words.
    pub fn heading(&mut self, name: &str, heading: &str) {
        self.table.headings.insert(name.into(), heading.into());
    }

    pub fn title(&mut self, title: String) {
        self.table.title = title;
    }

    /// Adds a column under a user's header, which gives way to any that is there.
    pub fn add_distinct(&mut self, header: &str, style: Style, value: Expr) -> ColumnId {
        let name = made_distinct(self.table.names().chain([header])).pop().unwrap_or_default();
        self.add_as_named(&name, style, value)
    }

    /// Adds `id` and `employee`, and returns the one that best says who someone is.
    pub fn add_employee(&mut self, employees: &Employees) -> ColumnId {
        let (id, name) =
            (self.add("id", Style::Text, employees.id()), self.add("employee", Style::Text, employees.name()));
        self.show(employees.shown.clone());
        if employees.have_names { name } else { id }
    }

    pub fn show(&mut self, columns: Vec<Shown>) {
        self.shown = columns;
    }

    /// Adds `id` and `employee`, or `country`, and returns the last.
    pub fn add_entrant(&mut self, kind: Kind, id: Expr, name: Expr) -> ColumnId {
        if kind == Kind::Scores {
            self.add("id", Style::Text, id);
        }
        self.add(if kind == Kind::Scores { "employee" } else { "country" }, Style::Text, name)
    }

    pub fn add_code(&mut self, code: Option<Expr>) {
        code.into_iter().for_each(|code| _ = self.add("code", Style::Text, code));
    }

    /// Adds `group`, which a page heads with the name of the user's column.
    pub fn add_group(&mut self, group: &Grouping) -> ColumnId {
        let column = self.add("group", Style::Text, group.label.clone());
        self.heading("group", &capitalised(&group.header));
        column
    }

    /// Adds `group`, and returns the order that lists groups as they first appear.
    pub fn list_by_group(&mut self, ranking: &mut Ranking, group: &Grouping) -> Key {
        self.add_group(group);
        Key::lowest(ranking.across(
            "first_member",
            std::slice::from_ref(&group.label),
            Aggregate::Least(Expr::Position),
        ))
    }

    pub fn lead(&mut self, sentence: String) {
        self.table.lead = Some(sentence);
    }

    pub fn chart(&mut self, title: impl Into<String>, label: ColumnId, series: &[ColumnId]) {
        self.shaped_chart(Shape::Bars, title, label, series);
    }

    pub fn shaped_chart(&mut self, shape: Shape, title: impl Into<String>, label: ColumnId, series: &[ColumnId]) {
        self.table.chart =
            Some(Chart { title: title.into(), shape, label, series: series.into(), columns: Vec::new() });
        self.chart_outputs.clear();
    }

    /// Adds a column that only the chart needs, if the format draws one.
    pub fn add_to_chart(&mut self, context: &Context, name: &str, style: Style, value: Expr) {
        let Some(chart) = self.table.chart.as_mut().filter(|_| context.has_chart) else { return };
        chart.columns.push(Column { name: name.into(), style, cells: Cells::Mixed(Vec::new()) });
        let name = format!("chart {}", chart.columns.len());
        self.chart_outputs.push(Output { name, value, decimals: style.decimals() });
    }

    /// Asks both engines for every column of the ranking's rows, in this order.
    pub fn fill(mut self, context: &mut Context, ranking: Ranking, order: Vec<Key>) -> Result<Table> {
        for Shown { header, style, value } in std::mem::take(&mut self.shown) {
            self.add_distinct(&header, style, value);
            context.presentation.has_shown = true;
        }
        let outputs = self.outputs.into_iter().chain(self.chart_outputs).collect();
        let (mut table, mut query) = (self.table, Query { ranking, order, outputs });
        loop {
            let answer = context.ask(&query)?;
            table.check = Some(answer.check.to_string());
            table.sql = answer.sql.filter(|_| context.keeps_sql).map(|sql| context.earlier_sql.clone() + &sql.text());
            table
                .columns
                .iter_mut()
                .chain(table.chart.iter_mut().flat_map(|chart| &mut chart.columns))
                .zip(answer.columns)
                .for_each(|(column, values)| column.cells = Cells::Values(values));
            // If people must see more decimals than were checked, those are checked too.
            let mut is_checked = true;
            for (column, output) in
                table.columns.iter().zip(&mut query.outputs).filter(|_| context.audience != Audience::Programs)
            {
                if let Some(shown) = column.shown_decimals().filter(|&shown| shown > output.decimals) {
                    (output.decimals, is_checked) = (shown, false);
                }
            }
            if is_checked {
                return Ok(table);
            }
        }
    }
}
