//! What tokens cost. The operator's `[prices]` win over the table here.

use std::collections::BTreeMap;

use crate::{
    domain::prelude::*,
    settings::{Price, Settings},
};

const AS_OF: &str = "2027-01-04";

/// List prices in dollars for a million tokens: input, cache read, cache write, output.
/// They are those of `model_prices_and_context_window_backup.json` in LiteLLM 1.116.0.
const BUILT_IN: &[(&[&str], [f64; 4])] = &[
    (&["claude-fable-5-2", "claude-mythos-5-2"], [8.0, 0.2, 10.0, 40.0]),
    (&["claude-fable-5-1", "claude-mythos-5-1"], [10.0, 0.25, 12.5, 50.0]),
    (&["claude-fable-5", "claude-mythos-5"], [10.0, 1.0, 12.5, 50.0]),
    (&["claude-opus-5-6", "claude-opus-5-5"], [4.0, 0.2, 5.0, 20.0]),
    (
        &["claude-opus-5", "claude-opus-4-8", "claude-opus-4-7", "claude-opus-4-6", "claude-opus-4-5"],
        [5.0, 0.5, 6.25, 25.0],
    ),
    (&["claude-opus-4-1", "claude-opus-4"], [15.0, 1.5, 18.75, 75.0]),
    (&["claude-sonnet-5-6", "claude-sonnet-5-5"], [2.0, 0.1, 2.5, 10.0]),
    (&["claude-sonnet-5"], [2.0, 0.2, 2.5, 10.0]),
    (&["claude-sonnet-4-6", "claude-sonnet-4-5", "claude-sonnet-4"], [3.0, 0.3, 3.75, 15.0]),
    (&["claude-haiku-5-5"], [0.1, 0.01, 0.125, 0.5]),
    (&["claude-haiku-4-5"], [1.0, 0.1, 1.25, 5.0]),
    (&["gpt-6.3-astra", "gpt-6.2-astra"], [8.0, 0.4, 10.0, 40.0]),
    (&["gpt-6-astra"], [10.0, 1.0, 12.5, 50.0]),
    (&["gpt-6.2-sol", "gpt-6.1-sol"], [2.0, 0.1, 2.5, 10.0]),
    (&["gpt-6-sol"], [2.0, 0.2, 2.5, 10.0]),
    (&["gpt-6.1-terra"], [1.0, 0.05, 1.25, 5.0]),
    (&["gpt-6-luna"], [0.1, 0.01, 0.125, 0.5]),
    (&["gpt-5.6", "gpt-5.6-sol"], [5.0, 0.5, 6.25, 30.0]),
    (&["gpt-5.6-terra"], [2.0, 0.2, 2.5, 12.0]),
    (&["gpt-5.6-luna"], [0.2, 0.02, 0.25, 1.2]),
    (&["gpt-5.5"], [5.0, 0.5, 5.0, 30.0]),
    (&["gpt-5.4"], [2.5, 0.25, 2.5, 15.0]),
    (&["gpt-5.4-mini"], [0.75, 0.075, 0.75, 4.5]),
    (&["gpt-5.4-nano"], [0.2, 0.02, 0.2, 1.25]),
    (&["gpt-5.3-codex", "gpt-5.2", "gpt-5.2-codex"], [1.75, 0.175, 1.75, 14.0]),
    (&["gpt-5.1", "gpt-5.1-codex", "gpt-5.1-codex-max", "gpt-5", "gpt-5-codex"], [1.25, 0.125, 1.25, 10.0]),
    (&["gpt-5-mini", "gpt-5.1-codex-mini"], [0.25, 0.025, 0.25, 2.0]),
    (&["gpt-5-nano"], [0.05, 0.005, 0.05, 0.4]),
    (&["gpt-4.1"], [2.0, 0.5, 2.0, 8.0]),
    (&["gpt-4.1-mini"], [0.4, 0.1, 0.4, 1.6]),
    (&["gpt-4o"], [2.5, 1.25, 2.5, 10.0]),
    (&["gpt-4o-mini"], [0.15, 0.075, 0.15, 0.6]),
    (&["gemini-4-argon", "gemini-4-carbon"], [4.0, 0.2, 4.0, 20.0]),
    (&["gemini-4-neon"], [3.0, 0.15, 3.0, 15.0]),
    (&["gemini-4-hydrogen"], [1.5, 0.075, 1.5, 7.5]),
    (&["gemini-3.8-flash", "gemini-3.7-flash", "gemini-3.6-flash"], [0.75, 0.075, 0.75, 3.75]),
    (&["gemini-3.5-flash"], [1.5, 0.15, 1.5, 9.0]),
    (&["gemini-3.5-flash-lite"], [0.3, 0.03, 0.3, 2.5]),
    (&["gemini-3.1-pro-preview", "gemini-3.1-pro-preview-customtools"], [2.0, 0.2, 2.0, 12.0]),
    (&["gemini-3.1-flash-lite"], [0.25, 0.025, 0.25, 1.5]),
    (&["gemini-3-flash-preview"], [0.5, 0.05, 0.5, 3.0]),
    (&["gemini-2.5-pro"], [1.25, 0.125, 1.25, 10.0]),
    (&["gemini-2.5-flash"], [0.3, 0.03, 0.3, 2.5]),
    (&["gemini-2.5-flash-lite"], [0.1, 0.01, 0.1, 0.4]),
    // These are from the catalogue in `@earendil-works/pi-ai` 1.11.0.
    (&["kimi-k3.1-pro"], [2.0, 0.2, 2.0, 10.0]),
    (&["kimi-k3"], [3.0, 0.3, 3.0, 15.0]),
    (&["kimi-k2.7-code"], [0.95, 0.19, 0.95, 4.0]),
    (&["kimi-k2.6"], [0.95, 0.16, 0.95, 4.0]),
];

#[apply(view)]
pub struct PriceTable {
    /// The date of the built-in prices.
    pub as_of: &'static str,
    pub models: BTreeMap<String, Price>,
}

pub fn table(settings: &Settings) -> PriceTable {
    let built_in = built_in().map(|(model, price)| (model.to_owned(), price));
    PriceTable { as_of: AS_OF, models: built_in.chain(settings.prices.clone()).collect() }
}

/// Prices the event's tokens. A model that has no price gets the dearest rates known, so it is never free.
pub fn estimate(settings: &Settings, event: &mut cost_event::Model) {
    let tokens = [event.input_tokens, event.cached_input_tokens, event.cache_write_tokens, event.output_tokens];
    if tokens == [0; 4] {
        return;
    }
    let known = || settings.prices.iter().map(|(model, price)| (model.as_str(), *price)).chain(built_in());
    let name = event.model.to_lowercase();
    // Copilot writes `claude-sonnet-4.6`.
    let dashed = family(&name).replace('.', "-");
    let price =
        [name.as_str(), family(&name), &dashed].into_iter().find_map(|name| known().find(|(model, _)| *model == name));
    let cost = |price: Price| {
        let rates = [price.input, price.cache_read, price.cache_write, price.output];
        tokens.iter().zip(rates).map(|(count, rate)| *count as f64 * rate).sum::<f64>().round() as i64
    };
    (event.cost_micros, event.cost_basis) = match price {
        Some((_, price)) => (cost(price), CostBasis::Estimated),
        None => (known().map(|(_, price)| cost(price)).max().unwrap_or_default(), CostBasis::Unpriced),
    };
}

fn built_in<'a>() -> impl Iterator<Item = (&'a str, Price)> {
    BUILT_IN.iter().flat_map(|&(models, [input, cache_read, cache_write, output])| {
        models.iter().map(move |model| (*model, Price { input, cache_read, cache_write, output }))
    })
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
