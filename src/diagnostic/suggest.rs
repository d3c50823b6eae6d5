//! Guesses which name a user meant.

use super::words;

/// Longer text is not a misspelt name, and comparing it would be slow.
const LONGEST: usize = 200;

/// Each guess reads every name, so thousands of faults on a large sheet would take minutes.
const MOST_COMPARISONS: usize = 500_000;

/// Limits the time spent on guesses: only the first faults of a run get one.
#[derive(Debug, Default)]
pub struct GuessBudget {
    compared: usize,
}

impl GuessBudget {
    /// Whether there may be one more guess among `names`.
    pub fn covers(&mut self, names: usize) -> bool {
        let is_left = self.compared < MOST_COMPARISONS;
        self.compared = self.compared.saturating_add(names);
        is_left
    }
}

/// The candidate that `wrong` most likely misspells. Ties go to the first in alphabetical order.
pub fn closest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = wrong.to_lowercase();
    if wrong.len() > LONGEST {
        return None;
    }
    let length = wrong.chars().count();
    let allowed = (length / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&wrong, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < length)
        .min()
        .map(|(_, candidate)| candidate)
}

pub fn did_you_mean<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(wrong, candidates).map(|name| format!("did you mean {}?", words::quoted(name)))
}

/// The likely name, or else the choices.
pub fn one_of<'a>(wrong: &str, choices: impl IntoIterator<Item = &'a str> + Clone) -> String {
    did_you_mean(wrong, choices.clone()).unwrap_or_else(|| {
        let all: Vec<String> = choices.into_iter().map(words::quoted).collect();
        if all.is_empty() { "none is defined".to_owned() } else { format!("choose from {}", words::list(&all, 24)) }
    })
}

/// The likely name, or else `advice` on how to add one, and the choices.
pub fn or_add<'a>(wrong: &str, choices: impl IntoIterator<Item = &'a str> + Clone, advice: &str) -> String {
    did_you_mean(wrong, choices.clone()).unwrap_or_else(|| match choices.clone().into_iter().next() {
        Some(_) => format!("{advice}, or {}", one_of(wrong, choices)),
        None => advice.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn finds_swapped_letters_and_other_case_but_not_unrelated_names() {
        let names = ["walk_0", "walk_1", "columns", "a"];
        assert_eq!(closest("wlak_0", names), Some("walk_0"));
        assert_eq!(closest("COLUMS", names), Some("columns"));
        assert_eq!(closest("walk_2", names), Some("walk_0"));
        assert_eq!(closest("jump", names), None);
        assert_eq!(closest("b", names), None);
    }
}
