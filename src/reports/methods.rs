//! The options that go with a medal method, and each method in words.

use super::sizes::SizeSources;
use crate::import::Numeral;
use crate::number::{Decimal, STORED_UNITS};
use crate::query::spec::{Method, Weights, ZeroPopulation};

#[derive(clap::Args, Debug)]
pub struct AllTimeArg {
    /// Add up each country's rows in a table of many Games
    #[arg(long)]
    pub all_time: bool,
}

/// The options of reports that rank by a [`Method`].
#[derive(clap::Args, Debug)]
pub struct MethodArgs {
    /// Points for gold, silver and bronze in the `points` method (default: 3,2,1)
    #[arg(long, value_name = "G,S,B", value_parser = parse_weights, allow_hyphen_values = true)]
    pub weights: Option<Weights>,
    /// How a population of 0 ranks per capita
    #[arg(long, value_enum, default_value_t, value_name = "RULE")]
    pub zero_population: ZeroPopulation,
    #[command(flatten)]
    pub games: AllTimeArg,
    #[command(flatten)]
    pub sizes: SizeSources,
}

fn parse_weights(text: &str) -> Result<Weights, &'static str> {
    const FORM: &str = "give three numbers, 0 or more and not all 0, such as 3,2,1 or 1,0.5,0.25";
    let weight = |part: &str| {
        Numeral::parse(part.trim())?.point.filter(|weight| *weight >= Decimal::ZERO && !part.contains('%'))
    };
    let weights: Vec<Decimal> = text.split(',').map(weight).collect::<Option<_>>().ok_or(FORM)?;
    let weights: [Decimal; 3] = weights.try_into().ok().filter(|weights| *weights != [Decimal::ZERO; 3]).ok_or(FORM)?;
    if text.split(',').any(|part| part.trim().split_once('.').is_some_and(|(_, decimals)| decimals.len() > 9)) {
        return Err("a weight keeps at most 9 decimals");
    }
    let scale = weights.iter().map(|weight| weight.scale()).max().unwrap_or_default();
    let units = weights.map(|weight| weight.units_at(scale));
    if units.iter().any(|&units| units >= STORED_UNITS) {
        return Err("a weight has at most 18 digits");
    }
    Ok(Weights { units: units.map(|units| units as i64), scale })
}

/// A method in a sentence.
pub fn rule(method: Method, weights: Weights) -> String {
    match method {
        Method::Gold => "most golds first".into(),
        Method::Total => "most medals first".into(),
        Method::GoldPerCapita => "most golds per million people first".into(),
        Method::TotalPerCapita => "most medals per million people first".into(),
        Method::Official => "by gold, then silver, then bronze".into(),
        Method::GoldPerGdp => "most golds per trillion of GDP first".into(),
        Method::TotalPerGdp => "most medals per trillion of GDP first".into(),
        Method::Points => {
            let [gold, silver, bronze] = weights.units.map(|units| Decimal::new(units.into(), weights.scale));
            format!("most points first, with {gold} for gold, {silver} for silver and {bronze} for bronze")
        }
    }
}
