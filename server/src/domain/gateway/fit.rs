//! Decides what becomes of a call, given what its budgets have left.

use super::bound::Bound;
use crate::domain::{budgets::measure, prelude::*};

/// Few replies are longer, so a cap is lowered this far before a call is made to wait.
const AMPLE_CAP: i64 = 32_000;

/// One budget, in millionths of a dollar or a token.
#[derive(Clone, Copy)]
pub struct Limit {
    pub metric: BudgetMetric,
    pub left: i64,
    /// The part of `left` that calls under way have reserved.
    pub held: i64,
}

#[derive(Debug, PartialEq)]
pub enum Fit {
    /// With this output cap.
    Go(i64),
    /// Calls under way are in its way.
    Wait,
    /// One of the budgets has too little left, whatever those calls turn out to cost.
    Short,
}

impl Limit {
    /// What the call takes of this budget at its lowest cap.
    pub fn least_needed(&self, bound: &Bound) -> i64 {
        self.needed(bound, bound.least_cap)
    }

    pub fn is_short(&self, bound: &Bound) -> bool {
        self.least_needed(bound) > self.left.max(0)
    }

    fn needed(&self, bound: &Bound, cap: i64) -> i64 {
        let micros = bound.fixed_micros.saturating_add(bound.micros_of_cap(cap));
        measure(self.metric, micros, bound.fixed_tokens + cap * bound.tokens_per_cap)
    }

    fn allows(&self, bound: &Bound, cap: i64) -> bool {
        self.needed(bound, cap) <= (self.left - self.held).max(0)
    }
}

/// While `is_patient`, a call waits for those under way, which seldom cost what they have reserved. So does a stop,
/// which would cut them off.
pub fn decide(bound: &Bound, limits: &[Limit], is_patient: bool) -> Fit {
    let fits = |cap| limits.iter().all(|limit| limit.allows(bound, cap));
    let ample = AMPLE_CAP.clamp(bound.least_cap, bound.cap);
    if let Some(cap) = [bound.cap, ample].into_iter().find(|cap| fits(*cap)) {
        return Fit::Go(cap);
    }
    if is_patient && limits.iter().any(|limit| limit.held > 0 && !limit.allows(bound, ample)) {
        return Fit::Wait;
    }
    if !fits(bound.least_cap) {
        return if limits.iter().any(|limit| limit.is_short(bound)) { Fit::Short } else { Fit::Wait };
    }
    let (mut fitting, mut too_high) = (bound.least_cap, ample);
    while too_high - fitting > 1 {
        let middle = fitting.midpoint(too_high);
        if fits(middle) { fitting = middle } else { too_high = middle }
    }
    Fit::Go(fitting)
}

#[cfg(test)]
mod tests {
    use super::{Fit::*, *};

    #[test]
    fn a_call_is_lowered_then_waits_then_is_lowered_further_and_only_then_refused() {
        let bound = Bound {
            fixed_tokens: 100,
            fixed_micros: 1000,
            tokens_per_cap: 1,
            micros_per_cap: 10.0,
            cap: 128_000,
            least_cap: 4096,
            ..Bound::default()
        };
        for (left, held, is_patient, fit) in [
            (1_281_000, 0, true, Go(128_000)),
            (1_280_999, 0, true, Go(32_000)),
            (1_281_000, 960_000, true, Go(32_000)),
            (1_281_000, 960_001, true, Wait),
            (1_281_000, 960_001, false, Go(31_999)),
            (1_281_000, 1_280_000, false, Wait),
            (41_960, 0, true, Go(4096)),
            (41_959, 0, true, Short),
            (41_959, 1, true, Wait),
            (41_959, 1, false, Short),
        ] {
            let limits = [Limit { metric: BudgetMetric::BilledCents, left, held }];
            assert_eq!(decide(&bound, &limits, is_patient), fit, "{left} left, {held} held");
        }
        let in_tokens = [Limit { metric: BudgetMetric::Tokens, left: 5_100_000_000, held: 0 }];
        assert_eq!(decide(&bound, &in_tokens, true), Go(5000));
    }
}
