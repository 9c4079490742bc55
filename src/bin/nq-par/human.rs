//! Numbers and times, as a person likes to read them.

use std::time::Duration;

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 unit`, `1,000 units`.
pub fn counted(number: impl ToString, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// Rounded down, so that only finished work reads 100%.
pub fn percent(fraction: f64) -> String {
    percent_showing(fraction, 1.0)
}

/// With as many more decimals as it takes for a `step` of the fraction to show.
pub fn percent_showing(fraction: f64, step: f64) -> String {
    let decimals = if step > 0.0 { (-step.log10() - 2.0).ceil().clamp(1.0, 8.0) } else { 1.0 };
    let scale = 10f64.powf(decimals);
    format!("{:.*}%", decimals as usize, (fraction * (100.0 * scale)).floor() / scale)
}

/// A forecast: `about 3.4 s`. Milliseconds would claim more than it knows.
pub fn roughly(duration: Duration) -> String {
    if duration.as_secs() == 0 {
        "under a second".into()
    } else {
        format!("about {}", time(duration))
    }
}

/// In its one or two largest units: `12 ms`, `3.4 s`, `5 min 6 s`, `7 h 8 min`, `9.5 days`.
pub fn time(duration: Duration) -> String {
    seconds(duration.as_secs_f64())
}

pub fn seconds(seconds: f64) -> String {
    let (whole, days) = (seconds.round() as u64, seconds / 86_400.0);
    match seconds {
        ..0.00995 => format!("{:.1} ms", seconds * 1e3),
        ..0.9995 => format!("{:.0} ms", seconds * 1e3),
        ..59.5 => format!("{seconds:.1} s"),
        ..3599.5 => format!("{} min {} s", whole / 60, whole % 60),
        _ if days < 2.0 => format!("{} h {} min", whole / 3600, whole / 60 % 60),
        _ if days < 730.0 => format!("{days:.1} days"),
        _ => counted(format_args!("{:.0}", days / 365.25), "year"),
    }
}

/// Ascending numbers as Slurm's `--array` takes them: `1,4-6,9`.
pub fn ranges(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|low, high| low + 1 == *high).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_come_in_threes_beyond_64_bits() {
        assert_eq!([0, 999, 1000, 14200].map(grouped), ["0", "999", "1,000", "14,200"]);
        assert_eq!(grouped(1u128 << 64), "18,446,744,073,709,551,616");
    }

    #[test]
    fn times_never_round_up_to_sixty() {
        let times = [0.0004, 0.25, 3.44, 59.9, 306.0, 3599.9, 25_680.0, 820_800.0, 4e10];
        assert_eq!(
            times.map(seconds).join("|"),
            "0.4 ms|250 ms|3.4 s|1 min 0 s|5 min 6 s|1 h 0 min|7 h 8 min|9.5 days|1,268 years"
        );
    }

    #[test]
    fn unfinished_work_is_never_a_hundred_percent() {
        assert_eq!([0.0, 0.99999, 1.0].map(percent), ["0.0%", "99.9%", "100.0%"]);
    }

    #[test]
    fn a_slow_run_gets_the_decimals_that_show_it_moving() {
        let shown = [0.0, 0.01, 2e-4, 3e-7].map(|step| percent_showing(0.123_456_789, step));
        assert_eq!(shown, ["12.3%", "12.3%", "12.34%", "12.34567%"]);
    }

    #[test]
    fn neighbours_become_ranges() {
        assert_eq!(ranges(&[1, 4, 5, 6, 9, 10]), "1,4-6,9-10");
    }
}
