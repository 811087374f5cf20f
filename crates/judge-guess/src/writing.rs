//! Rules as a person would write them: only the tightest bounds, in chains, with like names together.

use crate::rules::Claim;

impl Claim {
    pub fn text(&self) -> String {
        match self {
            Claim::AtLeast(name, bound) => format!("{name} >= {bound}"),
            Claim::AtMost(name, bound) => format!("{name} <= {bound}"),
            Claim::Letters(name, letters) => format!("{name} in {letters}"),
            Claim::Below(name, relation, bound) => format!("{name} {relation} {bound}"),
            Claim::Other(text) => text.clone(),
        }
    }

    fn is_outdone_by(&self, other: &Claim) -> bool {
        match (self, other) {
            (Claim::AtLeast(a, _), Claim::AtLeast(b, _))
            | (Claim::AtMost(a, _), Claim::AtMost(b, _))
            | (Claim::Letters(a, _), Claim::Letters(b, _)) => a == b,
            (Claim::Below(a, "<=", bound), Claim::Below(b, "<", other)) => (a, bound) == (b, other),
            _ => false,
        }
    }

    fn follows_from(&self, other: &Claim) -> bool {
        let (own, other) = (self.text(), other.text());
        let call = |text: &str| {
            text.split_once('(')
                .map(|(name, rest)| (name.to_string(), rest.trim_end_matches(')').to_string()))
        };
        if let (Some((a, b)), Some((_, edges))) = (
            own.split_once(" != "),
            call(&other).filter(|it| ["tree", "simple", "acyclic"].contains(&it.0.as_str())),
        ) {
            return edges.ends_with(&format!(", {a}, {b}"));
        }
        match (call(&own), call(&other)) {
            (Some((weak, list)), Some((strong, wider))) => match (weak.as_str(), strong.as_str()) {
                ("distinct" | "sorted", "increasing") | ("distinct", "permutation") => {
                    list == wider
                }
                ("distinct", "tree" | "simple") => {
                    list.contains(',') && wider.ends_with(&format!(", {list}"))
                }
                ("distinct", "distinct") => {
                    list.contains(',') && list.split(", ").any(|it| it == wider)
                }
                _ => false,
            },
            _ => own.replace(" != ", " < ") == other && own != other,
        }
    }
}

/// `is_wide` tells the bounds that are only there to keep a name bounded.
pub fn written(claims: &[(&Claim, bool)]) -> String {
    let is_needed = |&place: &usize| {
        let claim = claims[place].0;
        !claims[place + 1..].iter().any(|later| claim.is_outdone_by(later.0))
            && !claims.iter().any(|other| claim.follows_from(other.0))
    };
    let mut claims = Vec::from_iter((0..claims.len()).filter(is_needed).map(|place| claims[place]));
    // What stands before a name, its names, and what stands after.
    let mut chains = Vec::<(String, Vec<String>, String)>::new();
    while let Some(place) = claims.iter().position(|it| matches!(it.0, Claim::AtLeast(..))) {
        let Claim::AtLeast(name, low) = claims.remove(place).0 else { continue };
        // A bound by a name that has a chain already needs no constant beside it.
        let by_name = claims.iter().position(|it| matches!(it.0, Claim::Below(own, _, bound) if own == name && chains.iter().any(|chain| chain.1.contains(bound))));
        let by_number =
            claims.iter().position(|it| matches!(it.0, Claim::AtMost(own, _) if own == name));
        // A name that may be vast is no stand-in for the constant.
        let number = |text: &str| text.rsplit(' ').next()?.parse::<f64>().ok();
        let is_within = |name: usize, constant: usize| {
            let bound = claims[name].0.text();
            let chain = chains
                .iter()
                .find(|chain| chain.1.iter().any(|it| bound.ends_with(&format!(" {it}"))));
            chain
                .and_then(|it| number(&it.2))
                .is_none_or(|top| Some(top) <= number(&claims[constant].0.text()))
        };
        let is_spare =
            by_name.zip(by_number).is_some_and(|(name, it)| claims[it].1 && is_within(name, it));
        let top = if is_spare { by_name } else { by_number };
        let after = top.map(|it| claims[it].0.text()[name.len()..].to_string()).unwrap_or_default();
        let mut place = 0..;
        claims.retain(|_| place.next().is_some_and(|it| Some(it) != top && Some(it) != by_number));
        match chains.iter_mut().find(|chain| (&chain.0, &chain.2) == (low, &after)) {
            Some(chain) => chain.1.push(name.clone()),
            None => chains.push((low.clone(), vec![name.clone()], after)),
        }
    }
    let chains = chains
        .into_iter()
        .map(|(low, names, after)| format!("{low} <= {}{after}", names.join(", ")));
    chains.chain(claims.iter().map(|it| it.0.text())).map(|line| line + "\n").collect()
}
