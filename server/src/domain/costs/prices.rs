//! Finds a model's price. The operator's `[prices]` win over the built-in ones.

use std::collections::BTreeMap;

use super::list_prices;
use crate::{
    domain::prelude::*,
    price::{Counts, Price},
    settings::Settings,
};

#[apply(view)]
pub struct PriceTable {
    /// The date of the built-in prices.
    pub as_of: &'static str,
    pub models: BTreeMap<String, Price>,
}

pub fn table(settings: &Settings) -> PriceTable {
    let priced = |(model, _): (&str, Price)| Some((model.to_owned(), of(settings, model)?));
    PriceTable { as_of: list_prices::AS_OF, models: known(settings).filter_map(priced).collect() }
}

pub fn of(settings: &Settings, model: &str) -> Option<Price> {
    let name = model.to_lowercase();
    let unprefixed = name.rsplit('/').next().unwrap_or(&name);
    // Copilot writes `claude-sonnet-4.6`.
    let dashed = family(&name).replace('.', "-");
    let mut names = vec![name.as_str(), unprefixed, family(&name), &dashed];
    names.dedup();
    let mut found = names.into_iter().flat_map(|name| known(settings).filter(move |(model, _)| *model == name));
    let (_, first) = found.next()?;
    Some(found.fold(first, |price, (_, other)| price.or(other)))
}

/// The model with the highest rate for output among those whose name starts this way.
pub fn dearest<'a>(settings: &'a Settings, prefix: &str) -> Option<&'a str> {
    let related = known(settings).filter(|(model, _)| model.starts_with(prefix));
    related.max_by(|(_, one), (_, other)| one.output.total_cmp(&other.output)).map(|(model, _)| model)
}

/// Prices the event's tokens.
pub fn estimate(settings: &Settings, event: &mut cost_event::Model) {
    let counts = Counts {
        input: event.input_tokens,
        cache_read: event.cached_input_tokens,
        cache_write: event.cache_write_tokens,
        output: event.output_tokens,
        ..Counts::default()
    };
    if counts.total() == 0 {
        return;
    }
    let (micros, basis) = match of(settings, &event.model) {
        Some(price) => (price.of_tokens(counts), CostBasis::Estimated),
        None => (unpriced(settings, counts), CostBasis::Unpriced),
    };
    (event.cost_micros, event.cost_basis) = (micros.round() as i64, basis);
}

/// A model that has no price gets the dearest rates known, so it is never free.
pub fn unpriced(settings: &Settings, counts: Counts) -> f64 {
    known(settings).map(|(_, price)| price.of_tokens(counts)).fold(0.0, f64::max)
}

fn known(settings: &Settings) -> impl Iterator<Item = (&str, Price)> {
    settings.prices.iter().map(|(model, price)| (model.as_str(), *price)).chain(list_prices::all())
}

/// A model's name without its provider, its context tag and its date.
fn family(name: &str) -> &str {
    let name = name.rsplit('/').next().and_then(|name| name.split(['[', '@']).next()).unwrap_or(name);
    let is_date =
        |text: &str| text.starts_with("-20") && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let undated = |length| name.split_at_checked(name.len().checked_sub(length)?).filter(|(_, end)| is_date(end));
    undated("-20250101".len()).or_else(|| undated("-2025-01-01".len())).map_or(name, |(family, _)| family)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_prefixes_do_not_hide_a_model() {
        for (name, expected) in [
            ("anthropic/claude-haiku-4-5-20251001", "claude-haiku-4-5"),
            ("claude-opus-4-6[1m]", "claude-opus-4-6"),
            ("gpt-5-2025-08-07", "gpt-5"),
            ("gpt-5-pro", "gpt-5-pro"),
        ] {
            assert_eq!(family(name), expected);
        }
    }
}
