//! The built-in prices. They are those of `model_prices_and_context_window_backup.json` in LiteLLM 1.116.0.

use crate::price::{LongContext, Price};

pub const AS_OF: &str = "2027-01-04";

const NO_TERMS: Price = Price {
    input: 0.0,
    cache_read: 0.0,
    cache_write: 0.0,
    output: 0.0,
    context_window: None,
    max_output: None,
    long_context: None,
    long_cache_factor: None,
    audio_factor: None,
    priority_factor: None,
    ultrafast_factor: None,
    regional_factor: None,
};

const CLAUDE_200K: Price = NO_TERMS.sized(200_000, 64_000).long_cache(2.0);
const CLAUDE: Price = CLAUDE_200K.sized(1_000_000, 128_000).regional(1.1);
const GPT_4: Price = NO_TERMS.sized(128_000, 16_384).priority(1.7);
const GPT_4_1: Price = NO_TERMS.sized(1_047_576, 32_768).priority(1.75);
const O_SERIES: Price = NO_TERMS.sized(200_000, 100_000);
const GPT_5: Price = NO_TERMS.sized(272_000, 128_000);
const GPT_LONG: Price = NO_TERMS.sized(1_050_000, 128_000).long(272_000, 2.0, 1.5).regional(1.1);
const GPT_6: Price = GPT_LONG.sized(922_000, 128_000).long_cache(2.5).priority(2.0);
const GEMINI: Price = NO_TERMS.sized(1_048_576, 65_536).priority(1.8);
const GEMINI_PRO: Price = GEMINI.long(200_000, 2.0, 1.5);
const GEMINI_4: Price = GEMINI.sized(1_048_576, 1_048_576);

/// Dollars for a million tokens of input, cache read, cache write and output, and then the other terms.
#[rustfmt::skip]
const LIST: &[(&[&str], [f64; 4], Price)] = &[
    (&["claude-fable-5-2", "claude-mythos-5-2"], [8.0, 0.2, 10.0, 40.0], CLAUDE.priority(2.0)),
    (&["claude-fable-5-1", "claude-mythos-5-1"], [10.0, 0.25, 12.5, 50.0], CLAUDE),
    (&["claude-fable-5", "claude-mythos-5"], [10.0, 1.0, 12.5, 50.0], CLAUDE),
    (&["claude-opus-5-6"], [4.0, 0.2, 5.0, 20.0], CLAUDE),
    (&["claude-opus-5-5"], [4.0, 0.2, 5.0, 20.0], CLAUDE.priority(2.0)),
    (&["claude-opus-5"], [5.0, 0.5, 6.25, 25.0], CLAUDE.priority(2.0)),
    (&["claude-opus-4-8", "claude-opus-4-7", "claude-opus-4-6"], [5.0, 0.5, 6.25, 25.0], CLAUDE),
    (&["claude-opus-4-5"], [5.0, 0.5, 6.25, 25.0], CLAUDE_200K),
    (&["claude-opus-4-1", "claude-opus-4"], [15.0, 1.5, 18.75, 75.0], CLAUDE_200K),
    (&["claude-sonnet-5-6", "claude-sonnet-5-5"], [2.0, 0.1, 2.5, 10.0], CLAUDE),
    (&["claude-sonnet-5"], [2.0, 0.2, 2.5, 10.0], CLAUDE),
    (&["claude-sonnet-4-6"], [3.0, 0.3, 3.75, 15.0], CLAUDE),
    // Some hosts of these two take a longer context, at a higher price.
    (&["claude-sonnet-4-5", "claude-sonnet-4"], [3.0, 0.3, 3.75, 15.0], CLAUDE_200K.sized(1_000_000, 64_000).long(200_000, 2.0, 1.5)),
    (&["claude-haiku-5-5"], [0.1, 0.01, 0.125, 0.5], CLAUDE.long(100_000, 5.0, 5.0)),
    (&["claude-haiku-4-5"], [1.0, 0.1, 1.25, 5.0], CLAUDE_200K),
    (&["gpt-6.3-astra"], [8.0, 0.4, 10.0, 40.0], GPT_6),
    (&["gpt-6.2-astra"], [8.0, 0.4, 10.0, 40.0], GPT_6.ultrafast(3.0)),
    (&["gpt-6-astra"], [10.0, 1.0, 12.5, 50.0], GPT_6.ultrafast(6.0)),
    (&["gpt-6.2-sol"], [2.0, 0.1, 2.5, 10.0], GPT_6.ultrafast(3.0)),
    (&["gpt-6.1-sol"], [2.0, 0.1, 2.5, 10.0], GPT_6.ultrafast(6.0)),
    (&["gpt-6-sol"], [2.0, 0.2, 2.5, 10.0], GPT_6),
    (&["gpt-6.1-terra"], [1.0, 0.05, 1.25, 5.0], GPT_6),
    (&["gpt-6-luna"], [0.1, 0.01, 0.125, 0.5], GPT_6),
    (&["gpt-5.6", "gpt-5.6-sol"], [5.0, 0.5, 6.25, 30.0], GPT_6),
    (&["gpt-5.6-terra"], [2.0, 0.2, 2.5, 12.0], GPT_6),
    (&["gpt-5.6-luna"], [0.2, 0.02, 0.25, 1.2], GPT_6),
    (&["gpt-5.5-pro", "gpt-5.4-pro"], [30.0, 30.0, 30.0, 180.0], GPT_LONG),
    (&["gpt-5.5"], [5.0, 0.5, 5.0, 30.0], GPT_LONG.priority(2.5)),
    (&["gpt-5.4"], [2.5, 0.25, 2.5, 15.0], GPT_LONG.priority(2.0)),
    (&["gpt-5.4-mini"], [0.75, 0.075, 0.75, 4.5], GPT_5.priority(2.0).regional(1.1)),
    (&["gpt-5.4-nano"], [0.2, 0.02, 0.2, 1.25], GPT_5.regional(1.1)),
    (&["gpt-5.2-pro"], [21.0, 21.0, 21.0, 168.0], GPT_5),
    (&["gpt-5.3-codex", "gpt-5.2"], [1.75, 0.175, 1.75, 14.0], GPT_5.priority(2.0)),
    (&["gpt-5.2-codex"], [1.75, 0.175, 1.75, 14.0], GPT_5),
    (&["gpt-5-pro"], [15.0, 15.0, 15.0, 120.0], GPT_5.sized(400_000, 272_000)),
    (&["gpt-5.1", "gpt-5"], [1.25, 0.125, 1.25, 10.0], GPT_5.priority(2.0)),
    (&["gpt-5.1-codex", "gpt-5.1-codex-max", "gpt-5-codex"], [1.25, 0.125, 1.25, 10.0], GPT_5.sized(400_000, 128_000)),
    (&["gpt-5.1-codex-mini"], [0.25, 0.025, 0.25, 2.0], GPT_5.sized(400_000, 128_000)),
    (&["gpt-5-mini"], [0.25, 0.025, 0.25, 2.0], GPT_5.priority(1.8)),
    (&["gpt-5-nano"], [0.05, 0.005, 0.05, 0.4], GPT_5),
    (&["gpt-4.1"], [2.0, 0.5, 2.0, 8.0], GPT_4_1),
    (&["gpt-4.1-mini"], [0.4, 0.1, 0.4, 1.6], GPT_4_1),
    (&["gpt-4o"], [2.5, 1.25, 2.5, 10.0], GPT_4),
    (&["gpt-4o-2024-05-13"], [5.0, 5.0, 5.0, 15.0], GPT_4.sized(128_000, 4096).priority(1.75)),
    (&["gpt-4o-mini"], [0.15, 0.075, 0.15, 0.6], GPT_4.priority(1.67)),
    (&["o3-pro"], [20.0, 20.0, 20.0, 80.0], O_SERIES),
    (&["o3"], [2.0, 0.5, 2.0, 8.0], O_SERIES.priority(1.75)),
    (&["o4-mini"], [1.1, 0.275, 1.1, 4.4], O_SERIES.priority(1.82)),
    (&["gemini-4-argon", "gemini-4-carbon"], [4.0, 0.2, 4.0, 20.0], GEMINI_4),
    (&["gemini-4-neon"], [3.0, 0.15, 3.0, 15.0], GEMINI_4),
    (&["gemini-4-hydrogen"], [1.5, 0.075, 1.5, 7.5], GEMINI_4),
    (&["gemini-3.8-flash", "gemini-3.7-flash", "gemini-3.6-flash"], [0.75, 0.075, 0.75, 3.75], GEMINI),
    (&["gemini-3.5-flash"], [1.5, 0.15, 1.5, 9.0], GEMINI),
    (&["gemini-3.5-flash-lite"], [0.3, 0.03, 0.3, 2.5], GEMINI),
    (&["gemini-3.1-pro-preview", "gemini-3.1-pro-preview-customtools"], [2.0, 0.2, 2.0, 12.0], GEMINI_PRO),
    (&["gemini-3.1-flash-lite", "gemini-3.1-flash-lite-preview"], [0.25, 0.025, 0.25, 1.5], GEMINI.audio_input(2.0)),
    (&["gemini-3-flash-preview"], [0.5, 0.05, 0.5, 3.0], GEMINI.audio_input(2.0)),
    (&["gemini-2.5-pro"], [1.25, 0.125, 1.25, 10.0], GEMINI_PRO),
    (&["gemini-2.5-flash"], [0.3, 0.03, 0.3, 2.5], GEMINI.audio_input(3.34)),
    (&["gemini-2.5-flash-lite"], [0.1, 0.01, 0.1, 0.4], GEMINI.audio_input(3.0)),
    // These are from the catalogue in `@earendil-works/pi-ai` 1.11.0.
    (&["kimi-k3.1-pro"], [2.0, 0.2, 2.0, 10.0], NO_TERMS),
    (&["kimi-k3"], [3.0, 0.3, 3.0, 15.0], NO_TERMS),
    (&["kimi-k2.7-code"], [0.95, 0.19, 0.95, 4.0], NO_TERMS),
    (&["kimi-k2.6"], [0.95, 0.16, 0.95, 4.0], NO_TERMS),
];

pub fn all<'a>() -> impl Iterator<Item = (&'a str, Price)> {
    LIST.iter().flat_map(|&(models, [input, cache_read, cache_write, output], terms)| {
        models.iter().map(move |model| (*model, Price { input, cache_read, cache_write, output, ..terms }))
    })
}

impl Price {
    const fn sized(self, context_window: u32, max_output: u32) -> Self {
        Self { context_window: Some(context_window), max_output: Some(max_output), ..self }
    }

    const fn long(self, above: u32, input_factor: f64, output_factor: f64) -> Self {
        Self { long_context: Some(LongContext { above, input_factor, output_factor }), ..self }
    }

    const fn long_cache(self, factor: f64) -> Self {
        Self { long_cache_factor: Some(factor), ..self }
    }

    const fn audio_input(self, factor: f64) -> Self {
        Self { audio_factor: Some(factor), ..self }
    }

    const fn priority(self, factor: f64) -> Self {
        Self { priority_factor: Some(factor), ..self }
    }

    const fn ultrafast(self, factor: f64) -> Self {
        Self { ultrafast_factor: Some(factor), ..self }
    }

    const fn regional(self, factor: f64) -> Self {
        Self { regional_factor: Some(factor), ..self }
    }
}
