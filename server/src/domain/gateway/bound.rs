//! The most that a call can cost, as a function of its output cap.

use super::request::{Pass, Request};
use crate::{
    domain::costs::prices,
    price::{Price, Tier},
    settings::Settings,
};

/// For a model whose price does not give its limits.
const USUAL_WINDOW: i64 = 2_000_000;
const USUAL_MAX_OUTPUT: i64 = 32_000;
/// With a lower cap, a reply would too often be cut off in the middle, and be paid for in vain.
const LEAST_USEFUL_CAP: i64 = 4096;

#[derive(Clone, Debug, Default)]
pub struct Bound {
    /// What no cap can lower.
    pub fixed_tokens: i64,
    pub fixed_micros: i64,
    /// What each token of the cap adds.
    pub tokens_per_cap: i64,
    pub micros_per_cap: f64,
    /// What the call asks for, or else all that the model can write.
    pub cap: i64,
    pub least_cap: i64,
    /// Whether the cap holds only if it is written into the request.
    pub is_cap_assumed: bool,
    /// Why the amounts of money are no bound, and what to do about it.
    pub gap: Option<String>,
}

impl Bound {
    pub fn of(settings: &Settings, request: &Request) -> Self {
        let own_price = prices::of(settings, &request.model);
        let max_output = own_price.and_then(|price| price.max_output).map(i64::from);
        let cap = request.cap.or(max_output).unwrap_or(USUAL_MAX_OUTPUT);
        let mut bound = Self {
            cap,
            least_cap: request.least_cap.max(LEAST_USEFUL_CAP).min(cap),
            is_cap_assumed: request.cap.or(max_output).is_none(),
            gap: request.unbounded_by.map(|field| {
                format!(
                    "The cost of a call with `{field}` has no bound, so a budget in money allows none. Leave it out."
                )
            }),
            ..Self::default()
        };
        let first = Pass { model: Some(request.model.clone()), tier: request.tier, own_cap: None };
        let mut written = 0;
        for pass in [&first].into_iter().chain(&request.later_passes) {
            // A later pass may also read what those before it wrote.
            bound.add(settings, request, pass, written);
            written += pass.own_cap.unwrap_or(cap);
        }
        bound
    }

    pub fn micros_of_cap(&self, cap: i64) -> i64 {
        (cap as f64 * self.micros_per_cap).ceil() as i64
    }

    fn add(&mut self, settings: &Settings, request: &Request, pass: &Pass, more_input: i64) {
        let model = pass.model.as_deref().or_else(|| prices::dearest(settings, "claude-")).unwrap_or_default();
        let price = prices::of(settings, model).unwrap_or_else(|| {
            self.gap.get_or_insert_with(|| no_price(model));
            prices::dearest(settings, "").and_then(|model| prices::of(settings, model)).unwrap_or_default()
        });
        let window = price.context_window.map_or(USUAL_WINDOW, i64::from);
        let most_tokens = request.prompt.most_tokens.map(|tokens| tokens + more_input);
        let input = most_tokens.map_or(window, |tokens| tokens.min(window));
        let rates = |price: Price, tier| {
            price.dearest_rates(input, tier, request.prompt.asks_for_long_cache, request.prompt.may_have_audio)
        };
        let (input_rate, output_rate) = rates(price, pass.tier).unwrap_or_else(|| {
            self.gap.get_or_insert_with(|| no_tier(model));
            rates(price, Tier::Auto).unwrap_or_default()
        });
        let fixed_output = pass.own_cap.unwrap_or(0);
        self.fixed_tokens += (input + fixed_output) * request.choices;
        // Not every host charges for the input only once.
        let fixed = (input as f64 * input_rate + fixed_output as f64 * output_rate) * request.choices as f64;
        self.fixed_micros += fixed.ceil() as i64;
        if pass.own_cap.is_none() {
            self.tokens_per_cap += request.choices;
            self.micros_per_cap += output_rate * request.choices as f64;
        }
    }
}

fn no_price(model: &str) -> String {
    format!(
        "The model `{model}` has no price, so a budget in money cannot hold it. Add [prices.\"{model}\"] to holdco.toml, \
         with input, cache_read, cache_write and output in dollars for a million tokens, and restart the server."
    )
}

fn no_tier(model: &str) -> String {
    format!(
        "The model `{model}` has no price for the service tier that the call asks for. Use the standard tier, or give \
         [prices.\"{model}\"] in holdco.toml a priority_factor or an ultrafast_factor and restart the server."
    )
}
