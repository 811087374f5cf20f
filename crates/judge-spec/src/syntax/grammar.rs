//! From tokens to statements.

use super::dots::{self, DOTS};
use super::tokens::{self, Decimal, Kind, Token};
use super::{Claim, Form, Formula, Item, Op, Relation, Statement};
use crate::error::{Mistake, Span, mistake};
use winnow::combinator::{
    alt, cut_err, delimited, eof, fail, not, opt, peek, preceded, repeat, separated, terminated,
};
use winnow::error::{ContextError, ErrMode};
use winnow::prelude::*;
use winnow::token::any;

/// These keep the recursion of every later step shallow.
const DEEPEST: usize = 16;
const MOST_OPERATORS: usize = 100;

type Tokens<'a> = &'a [Token];
/// Its context is what was expected.
type Parsed<T> = Result<T, ErrMode<ContextError<&'static str>>>;
trait Part<'a, T>: Parser<Tokens<'a>, T, ErrMode<ContextError<&'static str>>> {}
impl<'a, T, P: Parser<Tokens<'a>, T, ErrMode<ContextError<&'static str>>>> Part<'a, T> for P {}

pub fn parse(source: &str) -> Result<Vec<(Statement, Span)>, Mistake> {
    let tokens = tokens::cut(source)?;
    check_depth(&tokens)?;
    let mut whole = terminated(statements, needed(eof, "a line of the layout, or a rule"));
    let parsed = whole.parse(&tokens[..]).map_err(|error| {
        let end = source.len() - 1..source.len();
        let place = tokens.get(error.offset()).map_or(&end, |token| &token.span);
        let expected = error.inner().context().next().unwrap_or(&"something else");
        mistake(place, format!("expected {expected}"), "")
    });
    dots::written_out(parsed?)
}

fn check_depth(tokens: &[Token]) -> Result<(), Mistake> {
    let (mut depth, mut operators, mut is_in_set) = (0usize, 0, false);
    for Token { kind, span, is_joined } in tokens {
        match kind {
            Kind::Mark('(' | '{' | '[') => depth += 1,
            Kind::Mark(')' | '}' | ']') => depth = depth.saturating_sub(1),
            Kind::In => is_in_set = true,
            Kind::End => (operators, is_in_set) = (0, false),
            _ => {}
        }
        let joins = *is_joined && matches!(kind, Kind::Name(_) | Kind::Mark('('));
        operators += usize::from(
            joins
                || matches!(
                    kind,
                    Kind::Op(_)
                        | Kind::Sigma
                        | Kind::Exponent(_)
                        | Kind::Mark('|')
                        | Kind::Relation(_)
                )
                || (*kind == Kind::Mark(',') && !is_in_set),
        );
        if depth > DEEPEST || operators > MOST_OPERATORS {
            let help = format!(
                "brackets nest up to {DEEPEST} deep, and a statement has up to {MOST_OPERATORS} operators"
            );
            return Err(mistake(span, "this is more than a spec may hold", help));
        }
    }
    Ok(())
}

fn token<'a, T>(pick: impl Fn(&Token) -> Option<T>) -> impl Part<'a, T> {
    any.verify_map(move |token: Token| pick(&token))
}

fn exactly<'a>(kind: Kind) -> impl Part<'a, ()> {
    token(move |token| (token.kind == kind).then_some(()))
}

fn mark<'a>(mark: char) -> impl Part<'a, ()> {
    exactly(Kind::Mark(mark))
}

fn joined<'a>() -> impl Part<'a, ()> {
    peek(token(|token| token.is_joined.then_some(())))
}

fn name<'a>() -> impl Part<'a, String> {
    token(|token| if let Kind::Name(name) = &token.kind { Some(name.clone()) } else { None })
}

/// It is a keyword only where no name could stand, so a spec may have it for a name too.
fn keyword<'a>(word: &'static str) -> impl Part<'a, ()> {
    name().verify(move |name: &String| name == word).void()
}

fn operator<'a>(among: &'static [Op]) -> impl Part<'a, Op> {
    token(|token| among.iter().copied().find(|&op| token.kind == Kind::Op(op)))
}

fn needed<'a, T>(part: impl Part<'a, T>, what: &'static str) -> impl Part<'a, T> {
    cut_err(part).context(what)
}

fn spanned<'a, T>(part: impl Part<'a, T>) -> impl Part<'a, (T, Span)> {
    part.with_taken().map(|(value, taken): (T, Tokens)| {
        (value, taken[0].span.start..taken[taken.len() - 1].span.end)
    })
}

fn ends(tokens: &mut Tokens) -> Parsed<()> {
    repeat(0.., exactly(Kind::End)).parse_next(tokens)
}

fn statements(tokens: &mut Tokens) -> Parsed<Vec<(Statement, Span)>> {
    let end = alt((exactly(Kind::End), peek(mark('}')), eof.void()));
    let one = terminated(spanned(statement), needed(end, "the end of the statement"));
    preceded(ends, repeat(0.., terminated(one, ends))).parse_next(tokens)
}

fn statement(tokens: &mut Tokens) -> Parsed<Statement> {
    if opt(exactly(Kind::Repeat)).parse_next(tokens)?.is_some() {
        let opening = needed(preceded(ends, mark('{')), "`{`, as in `repeat n { u v }`");
        let body = delimited(opening, statements, needed(mark('}'), "`}`"));
        let round = || preceded(keyword("as"), name());
        return (opt(preceded(not((opt(round()), mark('{'))), formula)), opt(round()), body)
            .map(|(count, round, body)| Statement::Repeat { count, round, body })
            .parse_next(tokens);
    }
    if is_rule(tokens) {
        return claim.map(Statement::Rule).parse_next(tokens);
    }
    let line = || repeat::<_, _, Vec<_>, _, _>(1.., spanned(item));
    let first = line().parse_next(tokens)?;
    let other = preceded((ends, mark('|'), ends), needed(line(), "another kind of line"));
    // A rule on the next line may begin with `|s|`.
    let no_rule = |tokens: &mut Tokens| {
        let next = tokens.iter().position(|it| it.kind != Kind::End).unwrap_or(0);
        if is_rule(&tokens[next..]) { fail(tokens) } else { Ok(()) }
    };
    let others: Vec<_> = repeat(0.., preceded(no_rule, other)).parse_next(tokens)?;
    Ok(Statement::Line([first].into_iter().chain(others).collect()))
}

/// Whether the statement that starts here has a comparison, `in` or a call, outside any length.
fn is_rule(tokens: &[Token]) -> bool {
    let (mut in_length, mut braces) = (false, 0);
    for token in tokens {
        match token.kind {
            Kind::End | Kind::Repeat => break,
            Kind::Mark('}') if braces == 0 => break,
            Kind::Mark(mark @ ('{' | '}')) => braces += if mark == '{' { 1 } else { -1 },
            Kind::Mark(mark @ ('[' | ']')) => in_length = mark == '[',
            Kind::Relation(_) | Kind::In | Kind::Pattern(_) => return true,
            Kind::Mark('(') if !in_length => return true,
            _ => {}
        }
    }
    false
}

fn item(tokens: &mut Tokens) -> Parsed<Item> {
    let whole = token(|token| match token.kind {
        Kind::Number(Decimal { units, decimals: 0 }) => Some(units),
        _ => None,
    });
    let number = (opt((operator(&[Op::Subtract]), joined())), whole).map(|(minus, units)| {
        Item::Fixed(if minus.is_some() { -units } else { units }.to_string())
    });
    let word = token(|token| {
        if let Kind::Word(word) = &token.kind { Some(Item::Fixed(word.clone())) } else { None }
    });
    let length = delimited(mark('['), opt(formula), needed(mark(']'), "`]`"));
    let named = (name(), opt(length)).map(|(name, length)| match length {
        Some(length) => Item::List(name, length),
        None => Item::Name(name),
    });
    let misfit = alt((
        preceded(peek(exactly(Kind::Dots)), needed(fail, "a list, as in `a[n]`")),
        preceded(peek(mark('[')), needed(fail, "one length; a grid is `repeat n { a[m] }`")),
        preceded(peek(mark(',')), needed(fail, "names parted by spaces, or a comparison")),
    ));
    alt((misfit, number, word, named)).parse_next(tokens)
}

fn formulas(tokens: &mut Tokens) -> Parsed<Vec<Formula>> {
    separated(1.., needed(formula, "a number or a name"), mark(',')).parse_next(tokens)
}

/// With any places after it, as statements give them.
fn claim(tokens: &mut Tokens) -> Parsed<Claim> {
    let places = delimited(mark('('), plain_claim, needed(mark(')'), "`)`"));
    let (claim, places) = (alternatives, opt(places)).parse_next(tokens)?;
    Ok(match places {
        Some(places) => Claim::AtPlaces(claim.into(), places.into()),
        None => claim,
    })
}

fn alternatives(tokens: &mut Tokens) -> Parsed<Claim> {
    let mut all: Vec<Claim> = separated(1.., alternative, keyword("or")).parse_next(tokens)?;
    Ok(if all.len() == 1 { all.remove(0) } else { Claim::Either(all) })
}

/// Whether a bracket opens here that holds such a token, outside any inner bracket.
fn encloses(tokens: &[Token], is_wanted: impl Fn(&Kind) -> bool) -> bool {
    let mut depth = 0;
    for token in tokens {
        match &token.kind {
            Kind::Mark('(') => depth += 1,
            Kind::Mark(')') => depth -= 1,
            kind if depth == 1 && is_wanted(kind) => return true,
            _ => {}
        }
        if depth <= 0 {
            break;
        }
    }
    false
}

fn alternative(tokens: &mut Tokens) -> Parsed<Claim> {
    if encloses(tokens, |it| matches!(it, Kind::Relation(_) | Kind::In)) {
        delimited(mark('('), alternatives, needed(mark(')'), "`)`")).parse_next(tokens)
    } else if encloses(tokens, |it| *it == Kind::Mark(',')) {
        different_tuples(tokens)
    } else {
        plain_claim(tokens)
    }
}

/// Two tuples differ if some pair of their parts does.
fn different_tuples(tokens: &mut Tokens) -> Parsed<Claim> {
    let tuple = || delimited(mark('('), formulas, mark(')'));
    let sign = needed(exactly(Kind::Relation(Relation::Differs)), "`!=`, between two tuples");
    let left = terminated(needed(tuple(), "a tuple"), sign).parse_next(tokens)?;
    let alike = tuple().verify(|right: &Vec<Formula>| right.len() == left.len());
    let right = needed(alike, "a tuple of the same length").parse_next(tokens)?;
    Ok(Claim::Either(left.iter().zip(&right).map(|(a, b)| a.is(Relation::Differs, b)).collect()))
}

fn plain_claim(tokens: &mut Tokens) -> Parsed<Claim> {
    let mut first = formulas(tokens)?;
    if let [Token { kind: Kind::Pattern(pattern), .. }, rest @ ..] = tokens {
        *tokens = rest;
        return Ok(Claim::Matches(first, pattern.clone()));
    }
    let letters =
        token(
            |token| {
                if let Kind::Letters(letters) = &token.kind { Some(letters.clone()) } else { None }
            },
        );
    let claim = if opt(exactly(Kind::In)).parse_next(tokens)?.is_none() {
        let relation =
            token(|token| if let Kind::Relation(it) = token.kind { Some(it) } else { None });
        let links: Vec<_> = repeat(0.., (relation, formulas)).parse_next(tokens)?;
        if let (true, [Formula { form: Form::Call(name, arguments), .. }]) =
            (links.is_empty(), &mut first[..])
        {
            return Ok(Claim::Property(std::mem::take(name), std::mem::take(arguments)));
        }
        if links.is_empty() {
            // Statements name the values first, as in `a, b (1 <= a, b <= 9)`.
            return needed(preceded(peek(mark('(')), alternative), "a comparison")
                .parse_next(tokens);
        }
        let (relations, rest): (Vec<_>, Vec<_>) = links.into_iter().unzip();
        Claim::Chain([vec![first], rest].concat(), relations)
    } else if let Some(letters) = opt(letters).parse_next(tokens)? {
        Claim::Letters(first, letters)
    } else if let Some(([low, high], relations)) = opt(interval).parse_next(tokens)? {
        Claim::Chain(vec![vec![low], first, vec![high]], relations.into())
    } else {
        let opening = needed(mark('{'), "values, as in {1, 2}, or letters, as in [a-z]");
        Claim::OneOf(
            first,
            delimited(opening, formulas, needed(mark('}'), "`}`")).parse_next(tokens)?,
        )
    };
    Ok(claim)
}

/// As in `[0, n)`: its ends, and how a value within it compares with each.
fn interval(tokens: &mut Tokens) -> Parsed<([Formula; 2], [Relation; 2])> {
    let end = |closed, open| {
        alt((mark(closed).value(Relation::AtMost), mark(open).value(Relation::Below)))
    };
    (end('[', '('), formula, mark(','), formula, end(']', ')'))
        .map(|(from, low, (), high, to)| ([low, high], [from, to]))
        .parse_next(tokens)
}

fn binary(op: Op, left: Formula, right: Formula) -> Formula {
    Formula {
        span: left.span.start..right.span.end,
        form: Form::Binary(op, left.into(), right.into()),
    }
}

fn folded((first, rest): (Formula, Vec<(Op, Formula)>)) -> Formula {
    rest.into_iter().fold(first, |left, (op, right)| binary(op, left, right))
}

fn formula(tokens: &mut Tokens) -> Parsed<Formula> {
    let next = (operator(&[Op::Add, Op::Subtract]), needed(product, "a number or a name"));
    (product, repeat(0.., next)).map(folded).parse_next(tokens)
}

fn product(tokens: &mut Tokens) -> Parsed<Formula> {
    let stated = (
        operator(&[Op::Multiply, Op::Divide, Op::Remainder]),
        needed(signed, "a number or a name"),
    );
    // As in `2n` and `(n - 1)(n - 2)`.
    let implied = preceded((joined(), peek(alt((name().void(), mark('('))))), power)
        .map(|it| (Op::Multiply, it));
    (signed, repeat(0.., alt((stated, implied)))).map(folded).parse_next(tokens)
}

fn whole_number(units: i128, span: Span) -> Formula {
    Formula { form: Form::Number(Decimal { units, decimals: 0 }), span }
}

fn signed(tokens: &mut Tokens) -> Parsed<Formula> {
    let negative = (spanned(operator(&[Op::Subtract])), needed(signed, "a number or a name"));
    let negative = negative.map(|((op, span), operand)| binary(op, whole_number(0, span), operand));
    let sigma = spanned(preceded(exactly(Kind::Sigma), needed(product, "what to add up")));
    let sigma =
        sigma.map(|(term, span)| Formula { form: Form::Call("sum".to_string(), vec![term]), span });
    alt((negative, sigma, power)).parse_next(tokens)
}

fn braced(tokens: &mut Tokens) -> Parsed<Formula> {
    delimited(mark('{'), needed(formula, "a number or a name"), needed(mark('}'), "`}`"))
        .parse_next(tokens)
}

fn power(tokens: &mut Tokens) -> Parsed<Formula> {
    let raised = token(|token| match token.kind {
        Kind::Exponent(units) => Some(whole_number(units, token.span.clone())),
        _ => None,
    });
    let stated = preceded(operator(&[Op::Power]), needed(alt((braced, signed)), "an exponent"));
    let ((base, exponent), span) =
        spanned((atom, opt(alt((raised, stated))))).parse_next(tokens)?;
    Ok(match exponent {
        Some(exponent) => Formula { span, ..binary(Op::Power, base, exponent) },
        None => base,
    })
}

fn atom(tokens: &mut Tokens) -> Parsed<Formula> {
    let literal = token(|token| match &token.kind {
        Kind::Number(number) => Some(Form::Number(*number)),
        Kind::Word(word) => Some(Form::Word(word.clone())),
        _ => None,
    });
    let closing = || needed(mark(')'), "`)`");
    let inner = || needed(formula, "a number or a name");
    let arguments = delimited((joined(), mark('(')), formulas, closing());
    let call = (name(), arguments).map(|(name, arguments)| Form::Call(name, arguments));
    let place = delimited((joined(), mark('[')), inner(), needed(mark(']'), "`]`"));
    let at = (name(), repeat(1.., place)).map(|(name, places)| Form::At(name, places));
    let named = alt((call, at, name().map(Form::Name)));
    let grouped = delimited(mark('('), inner(), closing()).map(|it| it.form);
    let dots = exactly(Kind::Dots).map(|()| Form::Name(DOTS.to_string()));
    let bars =
        delimited(mark('|'), inner(), needed(mark('|'), "`|`")).map(|it| Form::Bars(it.into()));
    let fraction =
        preceded(exactly(Kind::Fraction), needed((braced, braced), "two parts in braces"));
    let fraction = fraction.map(|(above, below)| binary(Op::Divide, above, below).form);
    spanned(alt((literal, named, grouped, braced.map(|it| it.form), bars, fraction, dots)))
        .map(|(form, span)| Formula { form, span })
        .parse_next(tokens)
}
