"""The certificates of a stock v1 cluster: the router's, and pods' with their SPIFFE IDs."""

import ssl
from datetime import UTC, datetime, timedelta

import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

ROUTER_NAME = "atenet-router.ate-system.svc"
PROXY_ID = "spiffe://cluster.local/ns/tabloc/sa/proxy"


class Signer:
    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.ca_file = folder / "trust-bundle.pem"
        self._folder = folder
        self._authority = trustme.CA()
        self._authority.cert_pem.write_to_path(self.ca_file)

    def router_tls(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._authority.issue_cert(ROUTER_NAME).configure_cert(context)
        self._authority.configure_trust(context)
        context.verify_mode = ssl.CERT_REQUIRED
        return context

    def pod_file(self, spiffe_id):
        """A key and then its certificate, as a pod is given them. trustme cannot name a URI."""
        key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        names = x509.SubjectAlternativeName([x509.UniformResourceIdentifier(spiffe_id)])
        signing_key = self._authority.private_key_pem.bytes()
        certificate = (
            x509.CertificateBuilder()
            .subject_name(x509.Name([]))
            .issuer_name(x509.load_pem_x509_certificate(self.ca_file.read_bytes()).subject)
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - timedelta(hours=1))
            .not_valid_after(now + timedelta(days=1))
            .add_extension(names, critical=True)
            .sign(serialization.load_pem_private_key(signing_key, None), hashes.SHA256())
        )
        pem, path = serialization.Encoding.PEM, self._folder / f"{certificate.serial_number}.pem"
        path.write_bytes(
            key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
            + certificate.public_bytes(pem)
        )
        return path
