//! What a model charges. Rates are dollars for a million tokens, which is also micro-dollars for one.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Both providers that have a flex tier sell it at half price.
const FLEX: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all(serialize = "camelCase"))]
#[schema(rename_all = "camelCase")]
pub struct Price {
    pub input: f64,
    pub cache_read: f64,
    pub cache_write: f64,
    pub output: f64,
    /// The most tokens of input that one call takes.
    pub context_window: Option<u32>,
    /// The most tokens of output that one call gives.
    pub max_output: Option<u32>,
    pub long_context: Option<LongContext>,
    /// A write to a cache that lasts an hour or more, as a multiple of `input`.
    pub long_cache_factor: Option<f64>,
    /// Audio input, as a multiple of `input`.
    pub audio_factor: Option<f64>,
    /// Multiplies all rates in the priority or fast tier.
    pub priority_factor: Option<f64>,
    /// Multiplies all rates in the ultrafast tier.
    pub ultrafast_factor: Option<f64>,
    /// Multiplies all rates of a call that is kept within a region.
    pub regional_factor: Option<f64>,
}

/// A call with more than `above` tokens of input pays these multiples for all its tokens.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all(serialize = "camelCase"))]
#[schema(rename_all = "camelCase")]
pub struct LongContext {
    pub above: u32,
    pub input_factor: f64,
    pub output_factor: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tier {
    Flex,
    Standard,
    /// Left to the account's settings at the provider, which may say priority.
    Auto,
    Priority,
    Ultrafast,
    Unknown,
}

impl Tier {
    pub fn named(name: &str) -> Self {
        match name.to_lowercase().trim_start_matches("service_tier_").trim_start_matches("on_demand_") {
            "flex" => Self::Flex,
            "default" | "standard" | "scale" | "unspecified" | "on_demand" => Self::Standard,
            "auto" => Self::Auto,
            "priority" | "fast" => Self::Priority,
            "ultrafast" => Self::Ultrafast,
            _ => Self::Unknown,
        }
    }
}

/// Tokens. The first four do not overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub input: i64,
    pub cache_read: i64,
    pub cache_write: i64,
    pub output: i64,
    /// The part of `cache_write` that is kept for an hour or more.
    pub long_cache_write: i64,
    /// The part of `input` that is audio.
    pub audio: i64,
}

impl Counts {
    pub fn total(&self) -> i64 {
        self.input + self.cache_read + self.cache_write + self.output
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            input: self.input + other.input,
            cache_read: self.cache_read + other.cache_read,
            cache_write: self.cache_write + other.cache_write,
            output: self.output + other.output,
            long_cache_write: self.long_cache_write + other.long_cache_write,
            audio: self.audio + other.audio,
        }
    }
}

impl Price {
    /// With `other`'s limits and factors where it has none of its own.
    pub fn or(self, other: Self) -> Self {
        Self {
            context_window: self.context_window.or(other.context_window),
            max_output: self.max_output.or(other.max_output),
            long_context: self.long_context.or(other.long_context),
            long_cache_factor: self.long_cache_factor.or(other.long_cache_factor),
            audio_factor: self.audio_factor.or(other.audio_factor),
            priority_factor: self.priority_factor.or(other.priority_factor),
            ultrafast_factor: self.ultrafast_factor.or(other.ultrafast_factor),
            regional_factor: self.regional_factor.or(other.regional_factor),
            ..self
        }
    }

    pub fn check(&self) -> Result<(), &'static str> {
        let rates = [self.input, self.cache_read, self.cache_write, self.output];
        if !rates.iter().all(|rate| (0.0..=10_000.0).contains(rate)) {
            return Err("must be from 0 to 10000 dollars for a million tokens");
        }
        let of_length = self.long_context.into_iter().flat_map(|long| [long.input_factor, long.output_factor]);
        let others = [self.long_cache_factor, self.audio_factor, self.priority_factor, self.ultrafast_factor];
        let mut factors = others.into_iter().flatten().chain(self.regional_factor).chain(of_length);
        if !factors.all(|factor| (1.0..=100.0).contains(&factor)) {
            return Err("must have factors from 1 to 100");
        }
        if [self.context_window, self.max_output].contains(&Some(0)) {
            return Err("must have a context_window and a max_output above 0");
        }
        Ok(())
    }

    /// At the base rates, for tokens that may be those of many calls.
    pub fn of_tokens(&self, counts: Counts) -> f64 {
        counts.input as f64 * self.input
            + counts.cache_read as f64 * self.cache_read
            + counts.cache_write as f64 * self.cache_write
            + counts.output as f64 * self.output
    }

    pub fn of_call(&self, counts: Counts, tier: Tier, is_regional: bool) -> f64 {
        let input = self.of_tokens(Counts { output: 0, ..counts })
            + counts.long_cache_write as f64 * (self.long_cache_write() - self.cache_write)
            + counts.audio as f64 * (self.audio() - self.input);
        let (input_factor, output_factor) = self.length_factors(counts.total() - counts.output);
        let tier = match tier {
            Tier::Flex => FLEX,
            Tier::Priority | Tier::Ultrafast => self.dearest_factor(tier).unwrap_or(1.0),
            Tier::Standard | Tier::Auto | Tier::Unknown => 1.0,
        };
        let region = self.regional_factor.filter(|_| is_regional).unwrap_or(1.0);
        (input * input_factor + counts.output as f64 * self.output * output_factor) * tier * region
    }

    /// The most that a token of input, and one of output, can cost in a call that has at most `input_tokens`.
    /// `None` if the tier has no price.
    pub fn dearest_rates(&self, input_tokens: i64, tier: Tier, long_cache: bool, audio: bool) -> Option<(f64, f64)> {
        let possible = [long_cache.then(|| self.long_cache_write()), audio.then(|| self.audio())];
        let input =
            possible.into_iter().flatten().chain([self.cache_read, self.cache_write]).fold(self.input, f64::max);
        let (input_factor, output_factor) = self.length_factors(input_tokens);
        // The account's settings can keep a call within a region, with no sign of it in the request.
        let factor = self.dearest_factor(tier)? * self.regional_factor.unwrap_or(1.0);
        Some((input * input_factor * factor, self.output * output_factor * factor))
    }

    fn dearest_factor(&self, tier: Tier) -> Option<f64> {
        match tier {
            Tier::Flex | Tier::Standard => Some(1.0),
            Tier::Auto => self.priority_factor.or(Some(1.0)),
            Tier::Priority => self.priority_factor,
            Tier::Ultrafast => self.ultrafast_factor,
            Tier::Unknown => None,
        }
    }

    fn length_factors(&self, input_tokens: i64) -> (f64, f64) {
        let long = self.long_context.filter(|long| input_tokens > i64::from(long.above));
        long.map_or((1.0, 1.0), |long| (long.input_factor, long.output_factor))
    }

    fn long_cache_write(&self) -> f64 {
        self.long_cache_factor.map_or(self.cache_write, |factor| self.input * factor)
    }

    fn audio(&self) -> f64 {
        self.input * self.audio_factor.unwrap_or(1.0)
    }
}
