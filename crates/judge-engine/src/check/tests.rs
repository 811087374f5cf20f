//! Each test is valid, right and as recorded.

use super::Inspection;
use super::reach::{Reach, Wanted};
use anyhow::{Context, Result};
use judge_base::events::Task;
use judge_base::{files, text, workers};
use judge_model::*;

/// What came of making one test anew.
#[derive(Default)]
struct Examined {
    is_missing: bool,
    is_outgrown: bool,
    hash: Option<String>,
    bytes: usize,
    reach: Reach,
    input_hash: String,
    audited: bool,
    faults: Vec<String>,
}

/// Returns how far each test reaches. The tests take their new hashes.
pub fn examine_all(
    problem: &Problem,
    suite: &mut Suite,
    wanted: &[Wanted],
    rehash: bool,
    jobs: usize,
    inspection: &mut Inspection,
) -> Result<Vec<Reach>> {
    let task = Task::start(
        &format!("{}: tests", problem.id.as_deref().unwrap_or_default()),
        Some(suite.tests.len()),
    );
    let examined = workers::map(jobs, &suite.tests, |_, test| {
        let examined = examine(problem, test, wanted, rehash)
            .with_context(|| format!("on the test {}", test.name));
        examined.inspect(|_| task.advance())
    })?;
    let unsteady = unsteadiness(problem, suite, &examined, jobs)?;
    for ((test, examined), unsteady) in suite.tests.iter_mut().zip(&examined).zip(unsteady) {
        let mut faults = examined.faults.clone();
        if let (Origin::Generated { hash, .. }, false) = (&mut test.origin, examined.is_missing) {
            faults.extend(match std::mem::replace(hash, examined.hash.clone()) {
                _ if unsteady.is_some() => unsteady,
                recorded if rehash || recorded == examined.hash => None,
                Some(_) => Some(
                    "does not match its recorded hash; if the change is meant, use --record".into(),
                ),
                None => Some("has no recorded hash; use --record".into()),
            });
        }
        let name = text::escape(test.name.as_bytes());
        inspection.faults.extend(faults.iter().map(|fault| format!("the test {name} {fault}")));
        inspection.notes.extend(examined.is_outgrown.then(|| {
            format!(
                "the test {name} falls short of the limits that its shape now reaches; use --record"
            )
        }));
    }
    inspection.tests = examined.len();
    inspection.lacks_tests = examined.iter().any(|test| test.is_missing);
    inspection.bytes = examined.iter().map(|test| test.bytes).sum();

    let has_answers = problem.naive.is_some() && !problem.output_check.is_interactive();
    inspection.audited = has_answers.then(|| examined.iter().filter(|test| test.audited).count());
    if inspection.audited == Some(0) && inspection.faults.is_empty() {
        inspection.faults.push("no test is small enough for the naive solver".to_string());
    }
    if problem.validator.is_none() {
        inspection.notes.push("no input validator ran, so the inputs go unchecked".to_string());
    }
    let mut firsts = std::collections::HashMap::new();
    for (test, examined) in suite.tests.iter().zip(&examined) {
        let first: &Test = firsts.entry(&examined.input_hash).or_insert(test);
        // A package repeats a test to have it in several groups, or with other arguments.
        if !std::ptr::eq(first, test) && !problem.is_package && !examined.is_missing {
            let [first, second] = [first, test].map(|it| text::escape(it.name.as_bytes()));
            inspection.notes.push(format!("the tests {first} and {second} are the same"));
        }
    }
    Ok(examined.into_iter().map(|test| test.reach).collect())
}

/// For each test that is not as recorded: the program that would make it otherwise each time.
fn unsteadiness(
    problem: &Problem,
    suite: &Suite,
    examined: &[Examined],
    jobs: usize,
) -> Result<Vec<Option<String>>> {
    let clock_has_moved = std::sync::Once::new();
    workers::map(jobs, &suite.tests, |index, test| {
        let (Origin::Generated { generator, hash, .. }, first) = (&test.origin, &examined[index])
        else {
            return Ok(None);
        };
        if first.is_missing || *hash == first.hash {
            return Ok(None);
        }
        if !generator.is_trusted() {
            // A seed from the clock stays the same for a second.
            clock_has_moved.call_once(|| std::thread::sleep(std::time::Duration::from_secs(1)));
        }
        let again = test.make_anew(problem)?;
        let culprit = match generator.path() {
            _ if Some(again.hash()) == first.hash => return Ok(None),
            Some(path) if files::hash([&again.input]) != first.input_hash => {
                format!(
                    "the generator {} has to take its seed from its arguments",
                    text::path(&path)
                )
            }
            _ => "the solver has to give one answer".to_string(),
        };
        Ok(Some(format!("comes out differently each time; {culprit}")))
    })
}

fn examine(problem: &Problem, test: &Test, wanted: &[Wanted], rehash: bool) -> Result<Examined> {
    let (mut made, mut is_outgrown) = (test.make_anew(problem), false);
    if let Origin::Generated { hash: Some(hash), .. } = &test.origin
        && !rehash
        && !made.as_ref().is_ok_and(|case| case.hash() == *hash)
        && let Some(case) = test.outgrown(problem)
    {
        (made, is_outgrown) = (Ok(case), true);
    }
    let (case, mut faults) = match made {
        Ok(case) => (case, Vec::new()),
        Err(error) => {
            let faults = vec![error.downcast::<Flaw>()?.to_string()];
            return Ok(Examined { faults, is_missing: true, ..Examined::default() });
        }
    };
    let (mut reach, mut audited) = (Reach::default(), false);
    match validate(problem, test, &case)? {
        Err(cause) => faults.push(format!("is invalid: {cause}")),
        Ok(ranges) => {
            reach = Reach::of(problem, &case, ranges, wanted)?;
            let audit = audit(problem, &case)?;
            audited = audit.is_some();
            let difference = audit.and_then(Result::err);
            faults.extend(
                difference.map(|it| format!("has an answer that the naive solver denies: {it}")),
            );
        }
    }
    let mut hash = None;
    if let Origin::Generated { demands, .. } = &test.origin {
        let broken = demands
            .spec
            .as_ref()
            .filter(|_| faults.is_empty())
            .and_then(|spec| spec.check(&case.input).err());
        faults.extend(match broken {
            _ if !fits(&reach.seen, &demands.limits) => {
                Some("does not fit its subtask".to_string())
            }
            Some(invalid) => Some(format!("breaks a `where`: {invalid}")),
            None => None,
        });
        hash = Some(case.hash());
    }
    let (bytes, input_hash) = (case.input.len() + case.answer().len(), files::hash([&case.input]));
    Ok(Examined { is_missing: false, is_outgrown, hash, bytes, reach, input_hash, audited, faults })
}

/// A test that groups share has to be valid in each.
fn validate(problem: &Problem, test: &Test, case: &Case) -> Result<Validity> {
    let Some(validator) = &problem.validator else { return Ok(Ok(Ranges::new())) };
    if let (Origin::Files { input, .. }, true) = (&test.origin, problem.uses_files_as_stored) {
        let stored = files::read_raw(Some(input))?;
        if stored != case.input
            && let Err(cause) = validator.validate(&stored, &case.arguments)?
        {
            return Ok(Err(format!("with its CRLF or byte-order mark, {cause}")));
        }
    }
    for (name, arguments) in &test.aliases {
        if let Err(cause) = validator.validate(&case.input, arguments)? {
            return Ok(Err(format!("as {}, {cause}", text::escape(name.as_bytes()))));
        }
    }
    validator.validate(&case.input, &case.arguments)
}

/// Where the answer departs from the naive solver. `None` if that is too slow to say.
pub fn audit(problem: &Problem, case: &Case) -> Result<Option<Result<(), String>>> {
    let Some(naive) = problem.naive.as_ref().filter(|_| !problem.output_check.is_interactive())
    else {
        return Ok(None);
    };
    if let Some(checked) = naive.spot_check(&case.input, case.answer())? {
        return Ok(Some(checked));
    }
    let Some(right) = naive.solve_if_small(&case.input)? else { return Ok(None) };
    let ruling =
        problem.output_check.rule(&Case { answer: Some(right), ..case.clone() }, case.answer())?;
    Ok(Some(ruling.fault.map_or(Ok(()), |cause| Err(cause.to_string()))))
}

/// The validator and the checker take what they should, and nothing else.
pub fn check_probes(
    problem: &Problem,
    suite: &Suite,
    jobs: usize,
    inspection: &mut Inspection,
) -> Result<()> {
    let faults = workers::map(jobs, &suite.probes, |_, Probe { test, output, valid }| {
        let mut case = test.make(problem)?;
        let accepted = match (output, &problem.validator, &test.origin) {
            (Some(output), ..) => {
                if case.answer.is_none() && !problem.is_package {
                    case.answer = Some(problem.solver()?.solve(&case.input)?);
                }
                problem.output_check.rule(&case, &files::read_raw(Some(output))?)?.fault.is_none()
            }
            (None, Some(validator), Origin::Files { input, .. }) => {
                // Its line ends may be what is wrong with it, unless they are the rule in its package.
                if !problem.is_package || problem.uses_files_as_stored {
                    case.input = files::read_raw(Some(input))?;
                }
                validator.validate(&case.input, &case.arguments)?.is_ok()
            }
            _ => *valid,
        };
        let (name, wrongly) =
            (text::escape(test.name.as_bytes()), if accepted { "accepted" } else { "rejected" });
        Ok((accepted != *valid).then(|| format!("{name} is {wrongly}, and should not be")))
    })?;
    inspection.faults.extend(faults.into_iter().flatten());
    Ok(())
}
