"""Sets up a client for the MQTT broker, and explains a failure to connect."""

import socket
import ssl

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from tenzi_pi.config.mqtt import MqttConfig, read_password
from tenzi_pi.errors import InputError


def new_client(mqtt: MqttConfig, client_id: str) -> Client:
    """Return a client that has its login and TLS set up, but is not yet connected."""
    client = Client(CallbackAPIVersion.VERSION2, client_id)
    if mqtt.user:
        client.username_pw_set(mqtt.user, read_password(mqtt))
    if mqtt.tls:
        client.tls_set_context(tls_context(mqtt))
    return client


def tls_context(mqtt: MqttConfig) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=mqtt.ca_file)
    except OSError as error:
        why = "holds no certificate" if isinstance(error, ssl.SSLError) else "cannot be read"
        fix = "give the certificate of whoever signed the broker's, in PEM form"
        raise InputError(f"{mqtt.quote('ca_file')}: {why}; {fix}") from None
    # From Python 3.13 on, this flag refuses an authority that plain `openssl req -x509` made.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def explain(mqtt: MqttConfig, failure: BaseException | ReasonCode | None) -> str:
    """Name the setting at fault, and its fix. With None, the broker hung up or fell silent."""
    match failure:
        case ReasonCode() if failure in ("Not authorized", "Bad user name or password"):
            key, why = "user", "the broker refused the login; check the user and the password file"
        case ReasonCode():
            key, why = "host", f"the broker refused the box ({failure}); see the broker's log"
        case ssl.SSLCertVerificationError():
            # After a comma comes the host's name, which a bug report must not hold.
            key, reason = "host", failure.verify_message.partition(",")[0]
            why = f"its certificate is not trusted ({reason}); check ca_file, the name and the date"
        case socket.gaierror():
            key, why = "host", "that name is not found; check it, or give the broker's address"
        case OSError() if not isinstance(failure, ssl.SSLError | ConnectionResetError):
            key = "host"
            why = f"port {mqtt.port} does not answer ({failure.strerror or 'timed out'}); "
            why += "check the host and the port, and that the broker is running"
        case _:
            key = "tls"
            why = f"port {mqtt.port} hung up or fell silent; check that a broker is running "
            why += f"there, {'with' if mqtt.tls else 'without'} TLS"
    return f"{mqtt.quote(key)}: {why}"
