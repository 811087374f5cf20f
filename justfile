set positional-arguments

judge := "cargo run --quiet --release --locked --package judge --"
binaries := "judge salary-thuwc salary-reordered best-moments"
target := env("CARGO_TARGET_DIR", "target")

# List the recipes
default:
    @{{ quote(just_executable()) }} --list --unsorted

# Run every test
test *arguments:
    cargo test --locked "$@"

# Check the formatting and lints of all Rust code
lint:
    #!/usr/bin/env bash
    set -euo pipefail
    shopt -s globstar
    cargo fmt --all --check
    cargo clippy --locked --workspace --all-targets -- -D warnings
    cargo clippy --locked --package judge-system --all-targets --features posix -- -D warnings
    cargo clippy --locked --package best-moments --no-default-features -- -D warnings
    RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --lib --document-private-items
    # Single-file programs belong to no crate.
    for file in problems/**/*.rs crates/judge/{template,tests/programs}/**/*.rs bench/peers/*.rs; do
        rustfmt --check --edition 2021 "$file"
        if grep -q '^fn main' "$file"; then
            clippy-driver --edition 2021 --emit metadata --out-dir {{ quote(target) }}/lint -D warnings "$file"
        fi
    done

# Run the tests of verdicts, limits and leftovers on the back end that macOS takes
posix:
    cargo test --locked --features judge-system/posix --lib --test cli -- \
        back_end:: running:: leftovers:: interaction:: checkers:: generators::

# Solve one input: just solve salary-thuwc fixtures/salary-thuwc/sample.in
solve *arguments:
    @{{ judge }} solve "$@"

# Print an input: just gen salary-thuwc --shape chain --set n=5
gen *arguments:
    @{{ judge }} gen "$@"

# Look for a failing input: just stress salary-thuwc -s mine.cpp
stress *arguments:
    @{{ judge }} stress "$@"

# Prove the problems and their suites sound
check *arguments:
    @{{ judge }} check "$@"

# Run the solvers' tests under valgrind
memcheck:
    cargo test --locked --release --package fastio --package salary-core --package best-moments \
        --test tokeniser --test differential \
        --config "target.'cfg(unix)'.runner = 'valgrind --quiet --error-exitcode=1'"

# Time everything beside its peers, or only: salary, moments, growth, stress, rebuild, sweep, shortcuts, specs
bench *arguments:
    cargo build --quiet --release --locked --workspace
    {{ quote(target) }}/release/bench "$@"

# Pack the binaries, licence and shell completions into target/dist
dist:
    #!/usr/bin/env bash
    set -euo pipefail
    cargo build --release --locked $(printf -- '--package %s ' {{ binaries }})
    cd {{ quote(target) }}
    name="$(release/judge --version | tr ' ' -)-$(rustc --print host-tuple)"
    rm -rf "dist/$name"
    mkdir -p "dist/$name/completions"
    for binary in {{ binaries }}; do cp "release/$binary" "dist/$name"; done
    cp -r {{ quote(justfile_directory()) }}/{CHANGELOG.md,LICENSE,README.md,docs} "dist/$name"
    release/judge completions bash > "dist/$name/completions/judge.bash"
    release/judge completions fish > "dist/$name/completions/judge.fish"
    release/judge completions zsh > "dist/$name/completions/_judge"
    tar -C dist -czf "dist/$name.tar.gz" "$name"
    echo "$PWD/dist/$name.tar.gz"
