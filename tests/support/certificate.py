"""Certificates for the test servers, made by the openssl program."""

import hashlib
import shlex
import ssl
import subprocess
from pathlib import Path


class Certificate:
    def __init__(self, folder, name, hosts="IP:127.0.0.1", signer=None):
        self.path, self.key = Path(folder, f"{name}.pem"), Path(folder, f"{name}.key")
        words = shlex.split("openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256")
        words += ["-subj", f"/CN={name}", "-addext", f"subjectAltName={hosts}"]
        words += ["-CA", signer.path, "-CAkey", signer.key] if signer else []
        words += ["-keyout", self.key, "-out", self.path]
        subprocess.run(words, check=True, capture_output=True)
        der = ssl.PEM_cert_to_DER_cert(self.path.read_text())
        self.fingerprint = hashlib.sha256(der).hexdigest()
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(self.path, self.key)
