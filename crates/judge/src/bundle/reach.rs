//! Drops the items that `main` cannot reach. It goes by names alone, so it may keep too much, and
//! never too little.

use super::edits::{self, Edits, is_mark};
use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::BTreeSet;
use std::ops::Range;
use syn::spanned::Spanned;
use syn::{ImplItem, Item, UseTree};

/// A need that nothing meets.
const NEVER: &str = "";

/// Something that stays or goes as a whole.
struct Part {
    range: Range<usize>,
    /// The part that it stands in.
    parent: Option<usize>,
    /// It stays if code that stays has all of these. `name::` is a name that leads a path.
    needs: Vec<String>,
    mentions: BTreeSet<String>,
}

#[derive(Default)]
struct Parts {
    all: Vec<Part>,
    types: BTreeSet<String>,
    modules: BTreeSet<String>,
    functions: BTreeSet<String>,
}

pub fn only_what_main_needs(mut text: String) -> Result<String> {
    // A list of imports that has lost all its names goes in the next round.
    loop {
        let (file, mut parts) = (syn::parse_file(&text)?, Parts::default());
        parts.note_names(&file.items);
        parts.add_items(&file.items, None);
        let mut edits = Edits::default();
        parts.unreached().for_each(|part| edits.remove(&text, part.range.clone()));
        if edits.is_empty() {
            return Ok(text);
        }
        text = edits.apply(&text);
    }
}

fn mentions(stream: TokenStream) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    edits::walk(&Vec::from_iter(stream), &mut |tokens, index| match &tokens[index] {
        TokenTree::Ident(name) => {
            let leads = [1, 2].iter().all(|step| is_mark(tokens.get(index + step), ':'))
                && !is_mark(tokens.get(index + 3), '<');
            names.insert(format!("{name}{}", if leads { "::" } else { "" }));
        }
        // A format string may name a constant.
        TokenTree::Literal(text) => {
            names.extend(
                text.to_string()
                    .split('{')
                    .skip(1)
                    .filter_map(|it| it.split(['}', ':']).next())
                    .map(String::from),
            );
        }
        _ => {}
    });
    names
}

fn name_of(item: &Item) -> Option<&syn::Ident> {
    Some(match item {
        Item::Const(it) => &it.ident,
        Item::Enum(it) => &it.ident,
        Item::Fn(it) => &it.sig.ident,
        Item::Macro(it) => it.ident.as_ref()?,
        Item::Struct(it) => &it.ident,
        Item::Trait(it) => &it.ident,
        Item::Type(it) => &it.ident,
        _ => return None,
    })
}

impl Parts {
    fn note_names(&mut self, items: &[Item]) {
        for item in items {
            match (item, name_of(item)) {
                (Item::Mod(module), _) => {
                    self.modules.insert(module.ident.to_string());
                    module.content.iter().for_each(|(_, items)| self.note_names(items));
                }
                (Item::Fn(_), Some(name)) => _ = self.functions.insert(name.to_string()),
                (_, Some(name)) => _ = self.types.insert(name.to_string()),
                _ => {}
            }
        }
    }

    fn add(
        &mut self,
        range: Range<usize>,
        parent: Option<usize>,
        needs: Vec<String>,
        code: TokenStream,
    ) -> Option<usize> {
        self.all.push(Part { range, parent, needs, mentions: mentions(code) });
        Some(self.all.len() - 1)
    }

    fn add_items(&mut self, items: &[Item], parent: Option<usize>) {
        for item in items {
            let range = item.span().byte_range();
            match item {
                Item::Mod(module) => {
                    let part = self.add(
                        range,
                        parent,
                        vec![format!("{}::", module.ident)],
                        TokenStream::new(),
                    );
                    module.content.iter().for_each(|(_, items)| self.add_items(items, part));
                }
                Item::Use(import) => {
                    self.add_import(&import.tree, range, parent, TokenStream::new())
                }
                Item::Impl(block) => {
                    let mut header = block.clone();
                    let items = if block.trait_.is_none() {
                        std::mem::take(&mut header.items)
                    } else {
                        Vec::new()
                    };
                    let own_types = mentions(block.self_ty.to_token_stream())
                        .into_iter()
                        .filter(|it| self.types.contains(it));
                    let part =
                        self.add(range, parent, own_types.collect(), header.to_token_stream());
                    for item in items {
                        let name = match &item {
                            ImplItem::Fn(function) => Some(function.sig.ident.to_string()),
                            ImplItem::Const(constant) => Some(constant.ident.to_string()),
                            _ => None,
                        };
                        self.add(
                            item.span().byte_range(),
                            part,
                            Vec::from_iter(name),
                            item.to_token_stream(),
                        );
                    }
                }
                _ => {
                    _ = self.add(
                        range,
                        parent,
                        Vec::from_iter(name_of(item).map(ToString::to_string)),
                        item.to_token_stream(),
                    )
                }
            }
        }
    }

    /// `range` is what goes if the whole of `tree` does, and `path` leads to it.
    fn add_import(
        &mut self,
        tree: &UseTree,
        range: Range<usize>,
        parent: Option<usize>,
        path: TokenStream,
    ) {
        match tree {
            UseTree::Path(step) => {
                let name = &step.ident;
                self.add_import(&step.tree, range, parent, quote::quote!(#path #name::));
            }
            UseTree::Group(group) if group.items.is_empty() => {
                _ = self.add(range, parent, vec![NEVER.to_string()], path)
            }
            UseTree::Group(group) => {
                for pair in group.items.pairs() {
                    let own = pair.span().byte_range();
                    self.add_import(pair.value(), own.start..own.end, parent, path.clone());
                }
            }
            UseTree::Name(leaf) => {
                let name = leaf.ident.to_string();
                // Another crate's name may be a trait that is used without being named.
                let needs = match () {
                    _ if self.functions.contains(&name) || self.types.contains(&name) => vec![name],
                    _ if self.modules.contains(&name) => vec![format!("{name}::")],
                    _ => Vec::new(),
                };
                self.add(range, parent, needs, path);
            }
            _ => _ = self.add(range, parent, Vec::new(), quote::quote!(#path #tree)),
        }
    }

    fn unreached(&self) -> impl Iterator<Item = &Part> {
        let (mut stays, mut named) =
            (vec![false; self.all.len()], BTreeSet::from(["main".to_string()]));
        loop {
            let is_named = |name: &String| {
                name != NEVER
                    && (named.contains(name)
                        || (self.types.contains(name) && named.contains(&format!("{name}::"))))
            };
            let is_reached = |part: &Part| {
                part.parent.is_none_or(|parent| stays[parent]) && part.needs.iter().all(is_named)
            };
            let reached = Vec::from_iter(
                (0..self.all.len()).filter(|&index| !stays[index] && is_reached(&self.all[index])),
            );
            if reached.is_empty() {
                return self
                    .all
                    .iter()
                    .zip(stays)
                    .filter(|(_, stays)| !stays)
                    .map(|(part, _)| part);
            }
            for index in reached {
                stays[index] = true;
                named.extend(self.all[index].mentions.iter().cloned());
            }
        }
    }
}
