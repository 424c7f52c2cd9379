//! Who may talk to the server, and how much they may send.

use serde_json::{Value, json};

use super::http;
use super::server::{FILE, Server};
use crate::support::{Workspace, assert_has, assert_lacks, double};

const ROUTES: [&str; 14] = [
    "GET /",
    "GET /app.js",
    "GET /app.css",
    "GET /api/problems",
    "GET /api/problems/double",
    "GET /api/problems/double/file",
    "PUT /api/problems/double/file",
    "POST /api/problems/double/run",
    "POST /api/problems/double/hint",
    "POST /api/problems/double/editorial",
    "GET /api/problems/double/images/map.svg",
    "GET /api/attempts/1",
    "POST /api/clock",
    "DELETE /api/clock",
];

#[test]
fn every_route_needs_the_token_of_this_start() {
    let workspace = Workspace::double();
    let (server, other) = (Server::start(&workspace), Server::start(&workspace));
    let body = json!({ "text": double("n * 2") }).to_string();
    for route in ROUTES {
        let stale = format!("Bearer {}", other.token);
        let attempts = [
            (route.to_owned(), None),
            (route.to_owned(), Some(("Authorization", stale.as_str()))),
            (format!("{route}?token="), None),
            (format!("{route}?token={}", &server.token[..31]), None),
        ];
        for (request, header) in attempts {
            let response = http::send(server.port, &request, header.as_slice(), &body).unwrap();
            assert_eq!(response.status, 401, "{request}");
            let text = response.text().unwrap();
            assert_has(&text, &["gauntlet serve"]);
            assert_lacks(&text, &[&server.token]);
        }
    }
    assert!(!workspace.root.join(FILE).exists());
}

#[test]
fn only_its_own_host_and_origin_are_served() {
    let workspace = Workspace::double();
    let server = Server::start(&workspace);
    let status = |headers: &[(&str, &str)]| {
        http::send(server.port, &format!("GET /api/problems?token={}", server.token), headers, "").unwrap().status
    };
    for name in ["127.0.0.1", "localhost"] {
        let host = format!("{name}:{}", server.port);
        assert_eq!(status(&[("Host", &host), ("Origin", &format!("http://{host}"))]), 200);
    }
    let on_port = |name: &str| format!("{name}:{}", server.port);
    for host in [&on_port("site.invalid"), &on_port("localhost.site.invalid"), "127.0.0.1:1", "127.0.0.1"] {
        assert_eq!(status(&[("Host", host)]), 403, "{host}");
    }
    for origin in [&on_port("http://site.invalid"), &on_port("https://127.0.0.1"), "http://127.0.0.1:1", "null"] {
        assert_eq!(status(&[("Origin", origin)]), 403, "{origin}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_loopback_only() {
    let workspace = Workspace::double();
    let server = Server::start(&workspace);
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let loopback = u32::from_ne_bytes([127, 0, 0, 1]);
    assert_has(&sockets, &[&format!("{loopback:08X}:{:04X} 00000000:0000 0A", server.port)]);
}

#[test]
fn a_taken_port_is_explained() {
    let workspace = Workspace::double();
    let server = Server::start(&workspace);
    assert_has(&workspace.run(&["serve", "--port", &server.port.to_string()]).exits(2).stderr, &["--port 0"]);
}

#[test]
fn every_answer_carries_the_content_policy() {
    let workspace = Workspace::double();
    let server = Server::start(&workspace);
    let answers = ["GET /", "GET /api/problems", "GET /nowhere"].map(|request| server.send(request, Value::Null));
    for response in answers.into_iter().chain(http::send(server.port, "GET /", &[], "")) {
        let policy = response.header("Content-Security-Policy").unwrap();
        assert_has(policy, &["default-src 'none';", "script-src 'self';", "connect-src 'self';", "ancestors 'none'"]);
        assert_lacks(policy, &["unsafe", "*", "http"]);
        assert_eq!(response.header("X-Content-Type-Options"), Some("nosniff"));
        assert_eq!(response.header("Referrer-Policy"), Some("no-referrer"));
        assert_eq!(response.header("Access-Control-Allow-Origin"), None);
    }
}

#[test]
fn bodies_and_files_have_limits() {
    let workspace = Workspace::double();
    let server = Server::start(&workspace);
    let save = |text: String| server.send("PUT /api/problems/double/file", json!({ "text": text })).status;
    assert_eq!(save("x".repeat(3 << 20)), 413);
    assert_eq!(save("x".repeat((1 << 20) + 1)), 422);
    assert!(!workspace.root.join(FILE).exists());
    assert_eq!(save("\"".repeat(1 << 20)), 200);
}

#[test]
fn only_a_problem_names_a_file() {
    let workspace = Workspace::double();
    let server = Server::start(&workspace);
    for slug in ["nothing", "..%2F..%2Fproblems%2Fdouble%2Freference"] {
        server.expect(404, &format!("PUT /api/problems/{slug}/file"), json!({ "text": "x" }));
    }
}
