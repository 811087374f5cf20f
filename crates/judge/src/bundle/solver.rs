//! A built-in solver as one file: each crate becomes a module, and what is not needed goes. To leave
//! room under 64,000 bytes, only the start of each module's comment is kept.

use super::edits::{self, Edits, is_mark};
use super::{of_embedded, reach};
use crate::built_in::CRATES;
use anyhow::{Context, Result};
use proc_macro2::{Delimiter, TokenTree};
use quote::ToTokens;
use std::ops::Range;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Meta};

pub fn of_solver(name: &str) -> Result<String> {
    let name = name.replace('-', "_");
    let (_, sources) =
        CRATES.iter().find(|(it, _)| *it == name).context("its sources are not listed")?;
    let mut text = repathed(&of_embedded(sources, "main.rs")?, None)?;
    for (name, sources) in CRATES.iter().filter(|(_, sources)| sources.contains("lib.rs")) {
        text += &format!(
            "\nmod {name} {{\n{}}}\n",
            repathed(&of_embedded(sources, "lib.rs")?, Some(name))?
        );
    }
    let mut stripper = Stripper { text: &text, edits: Edits::default() };
    stripper.visit_file(&syn::parse_file(&text)?);
    let text = compact(&reach::only_what_main_needs(stripper.edits.apply(&text))?)?;
    // The comment has to stay first, and an online judge's compiler is not to warn.
    let (head, body) = text.split_once("\n\n").context("main.rs has no heading")?;
    Ok(format!("{head}\n#![allow(unused, unexpected_cfgs)]\n\n{body}"))
}

/// Every path starts from the bundle's root, which reads the same in every edition.
fn repathed(text: &str, module: Option<&str>) -> Result<String> {
    let mut edits = Edits::default();
    edits::walk(&edits::tokens(text)?, &mut |tokens, index| {
        let goes_on = [1, 2].iter().all(|step| is_mark(tokens.get(index + step), ':'));
        let is_inside =
            [1, 2].iter().all(|&step| is_mark(tokens.get(index.wrapping_sub(step)), ':'));
        if let (TokenTree::Ident(word), true) = (&tokens[index], goes_on && !is_inside) {
            let name = if word == "crate" {
                module
            } else {
                CRATES.iter().map(|it| it.0).find(|name| word == name)
            };
            name.into_iter()
                .for_each(|name| edits.replace(word.span().byte_range(), format!("crate::{name}")));
        }
    });
    Ok(edits.apply(text))
}

/// Removes what is switched off, and attributes that only concern the project.
struct Stripper<'a> {
    text: &'a str,
    edits: Edits,
}

/// A bundle has no tests and no Cargo features. `None` if the target decides.
fn holds(condition: &Meta) -> Option<bool> {
    let Meta::List(list) = condition else {
        return ["test", "feature"]
            .iter()
            .any(|name| condition.path().is_ident(name))
            .then_some(false);
    };
    let parts = list.parse_args_with(Punctuated::<Meta, syn::Token![,]>::parse_terminated).ok()?;
    let parts = Vec::from_iter(parts.iter().map(holds));
    match list.path.get_ident()?.to_string().as_str() {
        "not" => parts.first()?.map(|holds| !holds),
        "all" | "cfg" if parts.contains(&Some(false)) => Some(false),
        "any" if parts.contains(&Some(true)) => Some(true),
        "all" | "any" | "cfg" => parts.iter().try_fold(!list.path.is_ident("any"), |_, part| *part),
        _ => None,
    }
}

/// Whether it is a `cfg!` that does not hold, or starts with one and `&&`.
fn is_never_true(condition: &syn::Expr) -> bool {
    match condition {
        syn::Expr::Macro(it) if it.mac.path.is_ident("cfg") => {
            it.mac.parse_body().is_ok_and(|it| holds(&it) == Some(false))
        }
        syn::Expr::Binary(it) => matches!(it.op, syn::BinOp::And(_)) && is_never_true(&it.left),
        _ => false,
    }
}

impl Stripper<'_> {
    /// Returns whether it stays.
    fn keeps(&mut self, node: &dyn ToTokens) -> bool {
        let leading = |input: syn::parse::ParseStream| {
            Ok((input.call(Attribute::parse_outer)?, input.parse::<proc_macro2::TokenStream>()?).0)
        };
        let attributes =
            syn::parse::Parser::parse2(leading, node.to_token_stream()).unwrap_or_default();
        let is_off =
            attributes.iter().any(|it| it.path().is_ident("cfg") && holds(&it.meta) == Some(false));
        if is_off {
            self.edits.remove(self.text, node.span().byte_range());
        }
        !is_off
    }
}

impl<'ast> Visit<'ast> for Stripper<'_> {
    fn visit_item(&mut self, item: &'ast syn::Item) {
        self.keeps(item).then(|| visit::visit_item(self, item));
    }

    fn visit_impl_item(&mut self, item: &'ast syn::ImplItem) {
        self.keeps(item).then(|| visit::visit_impl_item(self, item));
    }

    fn visit_stmt(&mut self, statement: &'ast syn::Stmt) {
        self.keeps(statement).then(|| visit::visit_stmt(self, statement));
    }

    fn visit_expr(&mut self, expression: &'ast syn::Expr) {
        match expression {
            syn::Expr::If(it) if it.else_branch.is_none() && is_never_true(&it.cond) => {
                self.edits.remove(self.text, it.span().byte_range())
            }
            _ if is_never_true(expression) => {
                self.edits.replace(expression.span().byte_range(), "false")
            }
            _ => visit::visit_expr(self, expression),
        }
    }

    fn visit_arm(&mut self, arm: &'ast syn::Arm) {
        self.keeps(arm).then(|| visit::visit_arm(self, arm));
    }

    fn visit_attribute(&mut self, attribute: &'ast Attribute) {
        let is = |name| attribute.path().is_ident(name);
        let is_idle = ["allow", "forbid", "cfg_attr", "non_exhaustive"].into_iter().any(is)
            || (is("doc") && matches!(attribute.style, syn::AttrStyle::Outer))
            || (is("cfg") && holds(&attribute.meta) == Some(true));
        if is_idle {
            self.edits.remove(self.text, attribute.span().byte_range());
        }
    }
}

/// Indents by tabs, joins wrapped lines, and drops plain comments and most blank lines. Literals stay.
fn compact(text: &str) -> Result<String> {
    const LONGEST_LINE: usize = 140;
    let (mut literals, mut groups) = (Vec::new(), Vec::new());
    edits::walk(&edits::tokens(text)?, &mut |tokens, index| match &tokens[index] {
        TokenTree::Literal(literal) => literals.push(literal.span().byte_range()),
        TokenTree::Group(group) => groups.push((group.span().byte_range(), group.delimiter())),
        _ => {}
    });
    let (mut lines, mut start, mut is_past_summary) = (Vec::<String>::new(), 0, false);
    for line in text.split('\n') {
        let (code, around) =
            (line.trim_start_matches(' '), |it: &Range<usize>| it.start < start && start < it.end);
        let is_in_list = groups
            .iter()
            .rfind(|(range, _)| around(range))
            .is_some_and(|it| it.1 != Delimiter::Brace);
        let last = lines.last().map_or("", |last| last.trim_start());
        let goes_on = !(last.is_empty()
            || last.starts_with(['/', '#'])
            || last.ends_with(['{', '}', ';', ','])
            || code.starts_with('}'));
        let joins = (is_in_list || goes_on) && last.len() + code.len() <= LONGEST_LINE;
        match lines.last_mut() {
            _ if literals.iter().any(around) => lines.push(line.to_string()),
            // Of a module's comment, the first paragraph stays.
            _ if code == "//!" || (is_past_summary && code.starts_with("//!")) => {
                is_past_summary = true
            }
            _ if code.starts_with("//") && !code.starts_with("//!") => {}
            Some(last) if code.is_empty() && (last.is_empty() || last.starts_with('\t')) => {}
            Some(last) if joins && !code.is_empty() => {
                if code.starts_with([')', ']']) && last.ends_with(',') {
                    last.pop();
                }
                let is_tight = last.ends_with(['(', '[']) || code.starts_with(['.', ')', ']']);
                last.extend([if is_tight { "" } else { " " }, code]);
            }
            _ => lines.push("\t".repeat((line.len() - code.len()) / 4) + code),
        }
        is_past_summary &= code.starts_with("//!");
        start += line.len() + 1;
    }
    Ok(lines.join("\n"))
}
