"""The settings of a safe local server. docker-compose.yml repeats them, and a test keeps the two equal."""

HEAP = "1500m"

SAFE_DEFAULTS = {
    "dbms.security.auth_enabled": "true",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
    # Transaction logs are pruned only at checkpoints, and otherwise grow by gigabytes during a load.
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "db.tx_log.rotation.size": "32m",
    "db.checkpoint.interval.time": "30s",
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    "server.memory.pagecache.size": "512m",
}


def browser_settings(bolt_port: int, http_port: int, guide_url: str) -> dict[str, str]:
    """Load the style and guide at login, and keep Browser from contacting anyone else."""
    guide_origin = "/".join(guide_url.split("/")[:3])
    policy = (
        "default-src 'self'; script-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
        "font-src 'self' data:; base-uri 'none'; object-src 'none'; frame-ancestors 'none'; "
        f"connect-src 'self' {guide_origin} http://localhost:{bolt_port} ws://localhost:{bolt_port}"
    )
    return {
        "server.bolt.advertised_address": f"localhost:{bolt_port}",
        "server.http.advertised_address": f"localhost:{http_port}",
        "dbms.security.http_access_control_allow_origin": f"http://localhost:{http_port}",
        "dbms.security.http_static_content_security_policy_header": policy,
        # Browser would otherwise add every relationship between a result's nodes to its drawing.
        "browser.post_connect_cmd": (
            f"config {{autoComplete: false}}; style {guide_url}/style.grass; play {guide_url}/guide.html"
        ),
    }


def local_settings(bolt_port: int, http_port: int) -> dict[str, str]:
    return {
        **SAFE_DEFAULTS,
        **browser_settings(bolt_port, http_port, f"http://localhost:{http_port}/browser/genekg"),
        # A full disk leaves a torn, unconfirmed write at the log's end, and Neo4j would never open the graph again.
        "internal.dbms.tx_log.fail_on_corrupted_log_files": "false",
        "server.default_listen_address": "127.0.0.1",
        "server.bolt.listen_address": f"127.0.0.1:{bolt_port}",
        "server.http.listen_address": f"127.0.0.1:{http_port}",
    }
