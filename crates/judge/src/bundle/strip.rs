//! Drops what an online judge has no use for: comments, blank lines and Rust's tests.

use super::edits::Edits;
use anyhow::{Context, Result};
use judge_mutate::lexer::{self, Kind, Syntax, Token};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

pub fn strip(source: &[u8], syntax: Syntax) -> Result<Vec<u8>> {
    if syntax == Syntax::Rust {
        return Ok(without_comments(&without_tests(str::from_utf8(source)?)?, syntax).into_bytes());
    }
    // Each byte is one character here, so that any encoding passes through unchanged.
    let text = String::from_iter(source.iter().map(|&byte| char::from(byte)));
    Ok(without_comments(&text, syntax).chars().map(|byte| byte as u8).collect())
}

fn without_comments(text: &str, syntax: Syntax) -> String {
    let is_gap = |token: &Token| [Kind::Space, Kind::Comment].contains(&token.kind);
    let mut stripped = String::new();
    for run in lexer::tokens(text, syntax).chunk_by(|a, b| is_gap(a) == is_gap(b)) {
        let piece = |token: &Token| {
            if token.kind == Kind::Comment { " " } else { &text[token.span.clone()] }
        };
        let whole = String::from_iter(run.iter().map(piece));
        // After a backslash, a blank line is what ends a macro.
        match whole.rsplit_once('\n').filter(|_| is_gap(&run[0]) && !stripped.ends_with('\\')) {
            Some((_, indent)) => stripped.extend(["\n", indent]),
            None => stripped += &whole,
        }
    }
    stripped.trim_start_matches('\n').to_string()
}

fn without_tests(text: &str) -> Result<String> {
    struct Tests(Edits);
    impl<'ast> Visit<'ast> for Tests {
        fn visit_item(&mut self, item: &'ast syn::Item) {
            let attributes = match item {
                syn::Item::Mod(it) => &it.attrs[..],
                syn::Item::Fn(it) => &it.attrs,
                _ => &[],
            };
            let said = |attribute: &syn::Attribute| {
                attribute.meta.to_token_stream().to_string().replace(' ', "")
            };
            match attributes.iter().any(|it| ["test", "cfg(test)"].contains(&said(it).as_str())) {
                true => self.0.replace(item.span().byte_range(), ""),
                false => visit::visit_item(self, item),
            }
        }
    }
    let mut tests = Tests(Edits::default());
    tests.visit_file(&syn::parse_file(text).context("the bundle is not Rust")?);
    Ok(tests.0.apply(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_blank_lines_and_tests_go() {
        for (syntax, source, stripped) in [
            (
                Syntax::C,
                "// a\nint/**/x; // b\n\n  char *s = \"// c\";\n",
                "int x;\n  char *s = \"// c\";\n",
            ),
            (
                Syntax::C,
                "#define A 1 /* a\n */ + 2 \\\n\nint x;\n",
                "#define A 1   + 2 \\\n\nint x;\n",
            ),
            (Syntax::Rust, "/// a\nfn f() {}\n#[cfg(test)]\nmod t { fn g() {} }\n", "fn f() {}\n"),
        ] {
            assert_eq!(strip(source.as_bytes(), syntax).unwrap(), stripped.as_bytes(), "{source}");
        }
    }
}
