//! `judge listen`

use crate::cli::Listen;
use crate::report;
use anyhow::{Context, Result};
use judge_base::{MIB, events, files, lock, text};
use judge_formats::companion::Received;
use judge_formats::new_folder::{self, Habits};
use oxhttp::model::{Body, Method, Request, Response, StatusCode, header};
use std::collections::HashMap;
use std::io::Read;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

const LARGEST_BODY: u64 = 8 * MIB;
/// A browser names the sender of every POST, and no page can pass for an extension.
const EXTENSIONS: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

pub fn run(options: &Listen) -> Result<()> {
    let Listen { port, once, .. } = *options;
    let template = options.template.as_ref().map(|path| {
        let name = Path::new("main").with_extension(path.extension().unwrap_or_default());
        files::read_raw(Some(path)).map(|text| (name, text))
    });
    let habits = Habits { has_short_names: options.short, template: template.transpose()? };
    let (arrived, arrivals) = mpsc::channel();
    let batches = Mutex::new(HashMap::new());
    let server = oxhttp::Server::new(move |request| {
        let handled = read(request).and_then(|problem| {
            let mut batches = lock(&batches);
            let folder = save(&problem, &habits)
                .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")))?;
            let (id, size) =
                problem.batch.map_or((String::new(), 1), |batch| (batch.id, batch.size));
            let ends_a_batch =
                *batches.entry(id).and_modify(|count| *count += 1).or_insert(1) >= size;
            _ = arrived.send((folder, problem.url, ends_a_batch));
            Ok(())
        });
        let (status, reason) = handled.err().unwrap_or((StatusCode::OK, String::new()));
        if status != StatusCode::OK {
            report::complain("warning", &format!("a request was refused: {reason}"));
        }
        let mut response = Response::new(Body::from(reason));
        *response.status_mut() = status;
        response
    });
    let server =
        server.bind((Ipv4Addr::LOCALHOST, port)).with_global_timeout(Duration::from_secs(10));
    let _server = server
        .with_max_concurrent_connections(32)
        .spawn()
        .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
    report::complain(
        "note",
        &format!("listening on port {port}; press the green plus in your browser"),
    );
    for (folder, address, ends_a_batch) in arrivals {
        if options.statements
            && let Err(error) = add_statement(&folder, address.as_deref())
        {
            events::warn(format!("{}/ has no statement: {error:#}", text::path(&folder)));
        }
        if once && ends_a_batch {
            break;
        }
    }
    // The last reply is still on its way.
    std::thread::sleep(Duration::from_millis(200));
    Ok(())
}

fn read(request: &mut Request<Body>) -> Result<Received, (StatusCode, String)> {
    let is_extension = |origin: &header::HeaderValue| {
        EXTENSIONS.iter().any(|it| origin.as_bytes().starts_with(it.as_bytes()))
    };
    if !request.headers().get_all(header::ORIGIN).iter().all(is_extension) {
        return Err((StatusCode::FORBIDDEN, "it comes from a web page".to_string()));
    }
    if request.method() != Method::POST {
        return Err((StatusCode::METHOD_NOT_ALLOWED, "it is not a POST".to_string()));
    }
    let (unreadable, mut body) = (
        |cause: String| (StatusCode::BAD_REQUEST, format!("it is not a problem: {cause}")),
        Vec::new(),
    );
    let announced = request.body().len().unwrap_or(0);
    if announced <= LARGEST_BODY {
        request
            .body_mut()
            .take(LARGEST_BODY + 1)
            .read_to_end(&mut body)
            .map_err(|cause| unreadable(cause.to_string()))?;
    }
    if announced.max(body.len() as u64) > LARGEST_BODY {
        // The server would wait for the rest of a body that is left to it.
        *request.body_mut() = Body::empty();
        return Err((
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("it is over {} MiB", LARGEST_BODY / MIB),
        ));
    }
    serde_json::from_slice(&body).map_err(|cause| unreadable(cause.to_string()))
}

fn add_statement(folder: &Path, address: Option<&str>) -> Result<()> {
    let (page, bytes) = super::import::fetch(address.context("no address came with it")?)?;
    new_folder::save_statement(folder, &page, &bytes).map(drop)
}

fn save(problem: &Received, habits: &Habits) -> Result<PathBuf> {
    let new = problem.problem();
    let folder = new.folder(habits)?;
    new.save(&folder, habits)?;
    let samples = text::count(problem.tests.len() as u64, "sample");
    let remark = if problem.interactive == Some(true) {
        "; interactive, so it needs an interactor"
    } else {
        ""
    };
    report::print(&format!("{}/: {samples}{remark}\n", text::path(&folder)))?;
    Ok(folder)
}
