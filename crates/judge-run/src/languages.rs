//! The table of languages. In its commands, `{sources}` and `{flags}` are lists; `{out}` is the
//! build's folder, `{tool}` the compiler or interpreter, `{java}` its virtual machine, `{main}` the
//! file or class to start, `{memory}` the limit in MiB, and `{stack}` the stack's in KiB.

use regex_lite::Regex;
use std::path::Path;

pub struct Language {
    pub name: &'static str,
    /// As ICPC packages call it.
    pub code: &'static str,
    pub extensions: &'static [&'static str],
    /// The environment variable that names another tool.
    pub variable: &'static str,
    /// The first that is installed is taken.
    pub tools: &'static [&'static str],
    /// The arguments that make the tool print its version, if it does that quickly.
    pub version: &'static [&'static str],
    /// They come before the user's flags, which therefore win.
    pub usual_flags: &'static [&'static str],
    /// Asks for the newest standard. It is tried where the usual one fails and the user names none.
    pub newer_standard: Option<&'static str>,
    /// Patterns for the start of its tools' names, and of the flags that they take. They tell which
    /// language a setting is for, in a folder that has several.
    pub tool_names: &'static str,
    pub flag_forms: &'static str,
    pub warning_flags: &'static [&'static str],
    /// For the build that explains a crash.
    pub debug_flags: &'static [&'static str],
    pub build: &'static [&'static str],
    pub inputs: Inputs,
    /// For an interpreted language, a pattern for an import: of a `path`, or of `names` `from` a module.
    pub imports: &'static str,
    pub run: &'static [&'static str],
    pub runtime: Runtime,
    /// The arguments that make the tool print the real program behind a wrapper script.
    pub real_tool: &'static [&'static str],
    /// Resident memory that is allowed on top of the limit, where the runtime bounds its own heap.
    pub runtime_mib: u64,
    /// What the runtime says as it ends for want of memory.
    pub out_of_memory: &'static [&'static str],
    /// Whether `hooks/forks.py` can run it.
    pub forks: bool,
    pub linking: Option<Linking>,
}

/// How the judge's own C objects go into a native program.
#[derive(Clone, Copy)]
pub struct Linking {
    /// What stands before an object's path, or a flag for the linker.
    pub object_flag: &'static str,
    pub static_flag: &'static str,
    /// They make it call `hooks/trace.c`.
    pub trace_flags: &'static [&'static str],
}

const C_LINKING: Option<Linking> = Some(Linking {
    object_flag: "",
    static_flag: "-static",
    trace_flags: &["-O1", "-fsanitize-coverage=trace-pc,trace-cmp"],
});

/// What runs a program, the fastest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runtime {
    Native,
    Jvm,
    Interpreter,
}

/// How to learn what a build read.
#[derive(Clone, Copy, PartialEq)]
pub enum Inputs {
    /// The compiler lists headers, and the linker its objects.
    Headers,
    /// The compiler lists modules. It is given the main file alone.
    Modules,
    /// It builds a copy of the sources, under the names that it wants, and sees nothing else.
    Copies,
    /// The build only checks the syntax, so nothing is kept.
    Interpreted,
}

const NONE: Language = Language {
    name: "",
    code: "",
    extensions: &[],
    variable: "",
    tools: &[],
    version: &["--version"],
    usual_flags: &[],
    newer_standard: None,
    tool_names: "",
    flag_forms: "",
    warning_flags: &[],
    debug_flags: &[],
    build: &[],
    inputs: Inputs::Copies,
    imports: "",
    run: &["{out}/main"],
    runtime: Runtime::Native,
    real_tool: &[],
    runtime_mib: 0,
    out_of_memory: &[],
    forks: false,
    linking: None,
};

/// Less the warnings that correct contest code sets off all the time.
const C_WARNINGS: &[&str] = &[
    "-Wall",
    "-Wno-sign-compare",
    "-Wno-unused",
    "-Wno-unused-result",
    "-Wno-char-subscripts",
    "-Wno-unknown-pragmas",
];
const C_DEBUG: &[&str] = &["-O0", "-g", "-fsanitize=address,undefined", "-D_GLIBCXX_DEBUG"];

pub static CPP: Language = Language {
    name: "C++",
    code: "cpp",
    extensions: &["cpp", "cc", "cxx", "c++", "C"],
    variable: "CXX",
    tools: judge_system::toolchain::CPP_COMPILERS,
    tool_names: r"(?:g|c|clang)\+\+|gcc|clang",
    flag_forms: r"-(?:[DUILOWfglmw]|static|shared|pthread|pedantic|pipe|include|isystem|iquote|ansi|s$|std=\w+\+\+|stdlib)",
    usual_flags: &["-O2", "-std=gnu++20", "-DONLINE_JUDGE"],
    newer_standard: Some("-std=gnu++2b"),
    warning_flags: C_WARNINGS,
    debug_flags: C_DEBUG,
    linking: C_LINKING,
    build: &["-xc++", "{sources}", "-xnone", "{flags}", "-lm", "-o", "{out}/main"],
    inputs: Inputs::Headers,
    out_of_memory: &["instance of 'std::bad_alloc'"],
    ..NONE
};

pub static C: Language = Language {
    name: "C",
    code: "c",
    extensions: &["c"],
    variable: "CC",
    tools: &["gcc"],
    tool_names: r"gcc|cc\b|clang|tcc|(?:g|c)\+\+",
    flag_forms: r"-(?:[DUILOWfglmw]|static|shared|pthread|pedantic|pipe|include|isystem|iquote|ansi|s$|std=[a-z]+\d)",
    usual_flags: &["-O2", "-std=gnu17", "-DONLINE_JUDGE"],
    warning_flags: C_WARNINGS,
    debug_flags: C_DEBUG,
    linking: C_LINKING,
    build: &["-xc", "{sources}", "-xnone", "{flags}", "-lm", "-o", "{out}/main"],
    inputs: Inputs::Headers,
    ..NONE
};

pub static RUST: Language = Language {
    name: "Rust",
    code: "rust",
    extensions: &["rs"],
    variable: "RUSTC",
    tools: &["rustc"],
    tool_names: r"rustc",
    flag_forms: r"-[CADWLlZ]|-[Og]$|--(?:cfg|edition|extern|target)",
    usual_flags: &["-Copt-level=3", "--edition=2021", "--crate-name=main", "--cfg", "ONLINE_JUDGE"],
    debug_flags: &["-Copt-level=0", "-g", "-Cdebug-assertions=on"],
    build: &["{sources}", "{flags}", "-o", "{out}/main"],
    inputs: Inputs::Modules,
    linking: Some(Linking {
        object_flag: "-Clink-arg=",
        static_flag: "-Ctarget-feature=+crt-static",
        trace_flags: &[
            "-Copt-level=1",
            "-Cpasses=sancov-module",
            "-Cllvm-args=-sanitizer-coverage-level=3",
            "-Cllvm-args=-sanitizer-coverage-trace-pc",
            "-Cllvm-args=-sanitizer-coverage-trace-compares",
        ],
    }),
    out_of_memory: &["memory allocation of "],
    ..NONE
};

pub static PYTHON: Language = Language {
    name: "Python",
    code: "python3",
    extensions: &["py", "py3"],
    variable: "PYTHON",
    tools: &["python3"],
    tool_names: r"python|pypy",
    flag_forms: r"-[BEOSbsu]+$|-X|-W|--jit",
    build: &["-c", include_str!("../hooks/syntax.py"), "{sources}"],
    inputs: Inputs::Interpreted,
    imports: r"\b(?:from +(?<from>[\w.]+) +)?import +(?<names>\([^)]*\)|[\w., ]+)",
    run: &["{tool}", "-B", "{flags}", "{main}"],
    runtime: Runtime::Interpreter,
    real_tool: &["-c", "import sys; sys.stdout.write(sys.executable)"],
    out_of_memory: &["\nMemoryError"],
    forks: true,
    ..NONE
};

pub static PYTHON_2: Language = Language {
    name: "Python 2",
    code: "python2",
    extensions: &["py2"],
    variable: "PYTHON2",
    tools: &["pypy2", "python2"],
    forks: false,
    ..PYTHON
};

pub static JAVA: Language = Language {
    name: "Java",
    code: "java",
    extensions: &["java"],
    variable: "JAVAC",
    tools: &["javac"],
    tool_names: r"javac",
    flag_forms: r"-(?:cp|classpath|sourcepath|source|target|encoding|nowarn|Werror|X|J|g$|g:)|--(?:release|enable-preview)",
    version: &[],
    usual_flags: &["-encoding", "UTF-8", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData"],
    build: &["-cp", "{out}", "-d", "{out}", "{flags}", "{sources}"],
    run: &[
        "{java}",
        "-Dfile.encoding=UTF-8",
        "-DONLINE_JUDGE=true",
        "-XX:+UseSerialGC",
        // One array has to fit the old generation, so that gets most of the heap.
        "-XX:NewRatio=7",
        "-XX:+ExitOnOutOfMemoryError",
        "-XX:-UsePerfData",
        "-Xss{stack}k",
        "-Xms{memory}m",
        "-Xmx{memory}m",
        "-cp",
        "{out}:{out}/main.jar",
        "{main}",
    ],
    runtime: Runtime::Jvm,
    runtime_mib: 192,
    out_of_memory: &["java.lang.OutOfMemoryError"],
    ..NONE
};

pub static KOTLIN: Language = Language {
    name: "Kotlin",
    code: "kotlin",
    extensions: &["kt"],
    variable: "KOTLINC",
    tools: &["kotlinc"],
    tool_names: r"kotlinc",
    flag_forms: r"-(?:cp|classpath|nowarn|Werror|X|J|D|jvm|language|opt-in)",
    usual_flags: &["-include-runtime"],
    build: &["-d", "{out}/main.jar", "{flags}", "{sources}"],
    ..JAVA
};

pub static GO: Language = Language {
    name: "Go",
    code: "go",
    extensions: &["go"],
    variable: "GO",
    tools: &["go"],
    tool_names: r"go\b",
    flag_forms: r"-(?:race|tags|\w+flags|trimpath|mod)",
    version: &["version"],
    build: &["build", "-o", "{out}/main", "{flags}", "{sources}"],
    out_of_memory: &["runtime: out of memory"],
    ..NONE
};

pub static JAVASCRIPT: Language = Language {
    name: "JavaScript",
    code: "javascript",
    extensions: &["js", "mjs", "cjs"],
    variable: "NODE",
    tools: &["node", "nodejs"],
    tool_names: r"node",
    flag_forms: r"--|-r$",
    build: &["--check", "{main}"],
    inputs: Inputs::Interpreted,
    imports: r#"\b(?:require|import|from)\W{0,2}["'](?<path>\.[^"'\n]+)"#,
    run: &["{tool}", "--stack-size={stack}", "--max-old-space-size={memory}", "{flags}", "{main}"],
    runtime: Runtime::Interpreter,
    runtime_mib: 96,
    out_of_memory: &["JavaScript heap out of memory", "Array buffer allocation failed"],
    ..NONE
};

/// For a file in none of the others, whose interpreter the user names.
pub static OTHER: Language = Language { variable: "--compiler", ..NONE };

pub static LANGUAGES: [&Language; 9] =
    [&CPP, &C, &RUST, &PYTHON, &PYTHON_2, &JAVA, &KOTLIN, &GO, &JAVASCRIPT];

impl PartialEq for Language {
    fn eq(&self, other: &Language) -> bool {
        self.code == other.code
    }
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the patterns are valid")
}

impl Language {
    pub fn takes_a_grader_in(&self, graders: &Language) -> bool {
        self == graders || (*self == CPP && *graders == C)
    }

    /// Whether one of these flags is another language's, and not this one's.
    pub fn refuses_flags(&self, flags: &str) -> bool {
        let takes = |language: &Language, flag: &str| {
            pattern(&format!("^(?:{})", language.flag_forms)).is_match(flag)
        };
        // Node takes any long flag, so that form tells nothing of the others.
        let tells = |other: &&Language| **other != JAVASCRIPT;
        shlex::split(flags).unwrap_or_default().iter().any(|flag| {
            !takes(self, flag)
                && LANGUAGES.into_iter().filter(tells).any(|other| takes(other, flag))
        })
    }
}

/// The languages that a compiler's command is for, if its name is a known one.
pub fn of_tool(command: &str) -> Option<Vec<&'static Language>> {
    let is_its = |language: &&Language| {
        pattern(&format!(r"(?:^|[/ -])(?:{})[^/ ]*(?: |$)", language.tool_names)).is_match(command)
    };
    Some(Vec::from_iter(LANGUAGES.into_iter().filter(is_its))).filter(|all| !all.is_empty())
}

/// By its extension. Case matters only between `.C` and `.c`.
pub fn of(path: &Path) -> Option<&'static Language> {
    let extension = path.extension()?.to_str()?;
    let find = |wanted: &str| LANGUAGES.into_iter().find(|it| it.extensions.contains(&wanted));
    find(extension).or_else(|| find(&extension.to_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_tell_their_language() {
        for (flags, takers) in [
            ("-std=c++17 -O2", &[&CPP][..]),
            ("-std=c11", &[&C]),
            ("-O2 -DLOCAL", &[&CPP, &C]),
            ("-I lib", &[&CPP, &C]),
            ("--edition=2018 -Copt-level=1", &[&RUST]),
            ("-X utf8", &[&PYTHON, &PYTHON_2, &JAVA, &KOTLIN]),
        ] {
            for language in LANGUAGES {
                assert_eq!(
                    !language.refuses_flags(flags),
                    takers.contains(&language),
                    "{flags} for {}",
                    language.name
                );
            }
        }
        let first = |command| of_tool(command).map(|all| all[0].code);
        assert_eq!(first("ccache /usr/bin/x86_64-linux-gnu-g++-12"), Some("cpp"));
        assert_eq!(first("pypy3"), Some("python3"));
        assert_eq!(first("/home/go/my-wrapper"), None);
    }
}
