import os
import shutil
import ssl
import subprocess
import sys
import time

import pytest

from robcov import RobcovError, fetch_study, progress
from robcov.studies import limits
from robcov.studies.remote import disk_cache, downloads
from tests.faults import FAULTS, needs_posix, run_with
from tests.services import series_matrix, serving
from tests.studies.examples import BY_GENE

FETCH = "from robcov.studies.remote import geo; print(len(geo.fetch_series('GSE1').content))"


@pytest.fixture
def path(services):
    return services.add_series("GSE1", series_matrix(BY_GENE))


def loads():
    return fetch_study("GSE1").expression.to_dict() == BY_GENE.T.to_dict()


def kept():
    return list(disk_cache.folder().glob("*"))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("captcha", "GEO sent a web page in place of the file"),
        ("drop", "GEO broke off"),
        ("drop a chunk", "GEO broke off"),
        ("hang up", "GEO sent a cut-off or corrupt"),
        ("cut", "GEO sent a cut-off or corrupt"),
        ("stall", "GEO stalled"),
        ("trickle", "GEO stalled"),
        (503, "error 503"),
    ],
)
def test_a_lasting_fault_is_named_and_a_passing_one_is_retried(services, path, monkeypatch, fault, message):
    services.faults[path] = [fault] * 3
    with monkeypatch.context() as patch:
        if "stalled" in message:
            patch.setattr(downloads, "TIMEOUT", 0.15)
        with pytest.raises(RobcovError, match=message):
            fetch_study("GSE1")
    assert kept() == []
    services.faults[path] = ["drop" if "stalled" in message else fault] * 2
    assert loads()


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_wants_a_password_is_named(services, monkeypatch, scheme):
    address = f"{scheme}://127.0.0.1:9/geo"
    monkeypatch.setenv("ROBCOV_GEO_URL", address)
    monkeypatch.setenv(f"{scheme}_proxy", services.address.replace("//", "//me:secret@"))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    services.faults[f"{address}/series/GSEnnn/GSE1/matrix/GSE1_series_matrix.txt.gz"] = [407]
    with pytest.raises(RobcovError, match=r"proxy that asks for a password.*HTTPS_PROXY") as raised:
        fetch_study("GSE1")
    assert "secret" not in str(raised.value)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_a_certificate_that_is_not_trusted_is_named_with_its_remedy(monkeypatch, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serving(monkeypatch, tls) as services:
        services.add_series("GSE1", series_matrix(BY_GENE))
        with pytest.raises(
            RobcovError, match=r"certificate that this computer does not trust.*REQUESTS_CA_BUNDLE"
        ):
            fetch_study("GSE1")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        assert loads()


def test_a_busy_service_is_given_the_time_that_it_asks_for(services, path, monkeypatch):
    services.faults[path] = [429, 429]
    monkeypatch.setattr(downloads, "MAX_WAIT", 0.5)
    with pytest.raises(RobcovError, match="too busy"):
        fetch_study("GSE1")
    monkeypatch.setattr(downloads, "MAX_WAIT", 60)
    assert loads()
    assert services.times[2] - services.times[1] >= 1


@pytest.mark.parametrize("fault", ["encoded", "called encoded"])
def test_a_gzip_content_encoding_loads(services, path, fault):
    services.faults[path] = [fault]
    assert loads()
    assert len(services.requests) == 1


def test_a_huge_series_is_refused_from_its_header(services, path):
    services.faults[path] = ["huge"]
    with pytest.raises(RobcovError, match="larger than the limit of 1 GB"):
        fetch_study("GSE1")
    assert len(services.requests) == 1


def test_a_download_that_grows_past_the_limit_is_stopped(services, path, monkeypatch):
    services.faults[path] = ["called encoded"]
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", len(services.files[path]))
    with pytest.raises(RobcovError, match="larger than the limit"):
        fetch_study("GSE1")


@pytest.mark.parametrize("damage", [lambda old: old[:-9], lambda old: series_matrix(BY_GENE + 1)])
def test_a_damaged_file_in_the_cache_is_fetched_again(services, path, damage):
    assert loads()
    [file] = kept()
    file.write_bytes(damage(file.read_bytes()))
    assert loads()
    assert loads()
    assert len(services.requests) == 2


@needs_posix
@pytest.mark.parametrize("fault", FAULTS)
def test_a_cache_that_cannot_be_written_costs_only_the_caching(services, path, monkeypatch, tmp_path, fault):
    monkeypatch.setenv("ROBCOV_CACHE_DIR", ".")  # another user may not pass through the folders above
    monkeypatch.chdir(tmp_path)
    services.add_series("GSE2", series_matrix(BY_GENE, "GSE2"))
    fetch_study("GSE2")
    imports = "import encodings.idna, netrc, requests; from robcov.studies.remote import geo"
    result = run_with(fault, imports, f"geo.fetch_series('GSE2'); {FETCH}", tmp_path)
    if fault == "killed":
        assert result.returncode < 0
        assert [file.stat().st_size for file in kept() if "GSE2" not in file.name] == [100]
    else:
        assert (result.stdout, len(kept())) == (f"{len(services.files[path])}\n", 1), result.stderr
    assert loads()
    assert services.requests[1:] == [path, path]


def test_a_cache_folder_that_cannot_be_made_costs_only_the_caching(path, monkeypatch, saved):
    monkeypatch.setenv("ROBCOV_CACHE_DIR", str(saved("a file")))
    assert loads()


def test_the_cache_drops_its_oldest_files_and_abandoned_parts(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CACHE_BYTES", 25)
    disk_cache.store("old", b"0123456789")
    (disk_cache.folder() / f"{'0' * 16}-unfinished.part").write_bytes(b"0")
    (disk_cache.folder() / "notes.txt").write_bytes(b"not ours")
    for file in kept():
        os.utime(file, (0, 0))
    disk_cache.store("newer", b"0123456789")
    disk_cache.store("newest", b"0123456789")
    assert sorted(file.name.split("-")[-1] for file in kept()) == ["newer", "newest", "notes.txt"]


def test_an_abandoned_download_leaves_nothing(path):
    def abandon(task, _):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.listening(abandon):
        fetch_study("GSE1")
    assert kept() == []


def test_processes_share_a_cache_though_one_is_killed_mid_download(services, path):
    services.faults[path] = ["stall"]
    with subprocess.Popen([sys.executable, "-c", FETCH]) as killed:
        deadline = time.monotonic() + 60
        while not services.requests and time.monotonic() < deadline:
            time.sleep(0.02)
        killed.kill()
    assert (len(services.requests), kept()) == (1, [])
    both = [subprocess.Popen([sys.executable, "-c", FETCH], stdout=subprocess.PIPE) for _ in range(2)]
    assert [int(each.communicate()[0]) for each in both] == [len(services.files[path])] * 2
    services.files.clear()
    assert loads()
    assert len(kept()) == 1
