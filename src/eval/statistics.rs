//! Figures with bootstrap intervals, for a whole dataset and for each half.

use serde::Serialize;

const RESAMPLES: usize = 1_000;
const SEED: u64 = 1;

/// A value with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// An estimate, or `None` where there is nothing to measure.
pub type Figure = Option<Estimate>;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Halves<T> {
    pub all: T,
    pub tuning: T,
    pub held_out: T,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Half {
    Tuning,
    HeldOut,
}

impl Half {
    /// The half of the row at this position in its file, from 0.
    pub fn at(position: usize) -> Self {
        if position.is_multiple_of(2) { Self::Tuning } else { Self::HeldOut }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Tuning => "tuning",
            Self::HeldOut => "held out",
        }
    }
}

impl<T> Halves<T> {
    pub fn of<R>(rows: &[R], half: impl Fn(&R) -> Half, measure: impl Fn(&[&R]) -> T) -> Self {
        let of = |wanted: &[Half]| measure(&rows.iter().filter(|row| wanted.contains(&half(row))).collect::<Vec<_>>());
        Self { all: of(&[Half::Tuning, Half::HeldOut]), tuning: of(&[Half::Tuning]), held_out: of(&[Half::HeldOut]) }
    }
}

/// A percentile bootstrap over `rows`. It is seeded, so the same rows give the same interval.
pub fn estimate<R: Copy>(rows: &[R], statistic: impl Fn(&[R]) -> Option<f64>) -> Figure {
    let value = statistic(rows)?;
    let mut random = fastrand::Rng::with_seed(SEED);
    let mut resample = || rows.iter().map(|_| rows[random.u64(..rows.len() as u64) as usize]).collect::<Vec<R>>();
    let mut values: Vec<f64> = (0..RESAMPLES).filter_map(|_| statistic(&resample())).collect();
    values.sort_by(f64::total_cmp);
    let tail = values.len() / 40;
    Some(Estimate { value, low: *values.get(tail)?, high: values[values.len() - 1 - tail] })
}

/// The sum of the first counts over the sum of the second.
pub fn ratio(counts: impl Iterator<Item = (usize, usize)>) -> Option<f64> {
    let (part, whole) = counts.fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1));
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// How many of the verdicts are true.
pub fn share(verdicts: impl Iterator<Item = bool>) -> Figure {
    estimate(&verdicts.collect::<Vec<_>>(), |sample| ratio(sample.iter().map(|&holds| (usize::from(holds), 1))))
}

pub fn median(values: impl Iterator<Item = usize>) -> Figure {
    estimate(&values.collect::<Vec<_>>(), |sample| {
        let mut sorted = sample.to_vec();
        sorted.sort_unstable();
        Some((sorted.get(sorted.len() / 2)? + sorted[(sorted.len() - 1) / 2]) as f64 / 2.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_of_a_share_is_close_to_the_binomial_one() {
        let Estimate { value, low, high } = share((0..400).map(|n| n % 2 == 0)).unwrap();
        // 0.5 ± 1.96 × √(0.25 / 400)
        assert_eq!(value, 0.5);
        assert!((low - 0.451).abs() < 0.01 && (high - 0.549).abs() < 0.01, "{low} to {high}");
    }

    #[test]
    fn a_median_lies_between_the_middle_values_and_needs_some() {
        assert_eq!(median([9, 1, 4, 2].into_iter()).unwrap().value, 3.0);
        assert_eq!(median([9, 1, 4].into_iter()).unwrap().value, 4.0);
        assert_eq!(median([].into_iter()), None);
    }
}
