"""docs/hosting.md lists what the environment may set."""

from datetime import timedelta

import django_stubs_ext
from csp.constants import NONE, SELF

from campaign import limits
from campaign.hosting import environment, folders
from campaign.hosting.folders import read_or_make_secret
from campaign.hosting.lan import LOOPBACK_HOSTS

# This lets typed code write `ModelForm[Character]` and `ModelAdmin[Character]`.
django_stubs_ext.monkeypatch()

DATA_DIR = folders.open_data_folder()
SECRET_KEY = read_or_make_secret(DATA_DIR / "secret-key")
DEBUG = False

DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

PARAVENT_URL = environment.public_url()
PARAVENT_PROXIES = environment.proxies()
ALLOWED_HOSTS = list(LOOPBACK_HOSTS)  # With `serve --lan`, hosting/lan adds to them.
if PARAVENT_URL:
    ALLOWED_HOSTS.append(environment.host_of(PARAVENT_URL))
    CSRF_TRUSTED_ORIGINS = [PARAVENT_URL]

PARAVENT_WEBHOOK_HOSTS = environment.webhook_hosts()
_mail = environment.mail(PARAVENT_URL)
SENDS_MAIL = bool(_mail)
EMAIL_TIMEOUT = 10
globals().update(_mail)

INSTALLED_APPS = [
    "campaign",
    "rolls",
    "campaign.accounts.admin_site.Config",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "crispy_forms",
    "crispy_bootstrap5",
    "django_htmx",
    "template_partials.apps.SimpleAppConfig",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "campaign.hosting.middleware.refuse_null_characters",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "campaign.web.uploads.refuse_oversized",
    "django.contrib.messages.middleware.MessageMiddleware",
    "campaign.web.page_forms.mark_saved_forms",
    "django_htmx.middleware.HtmxMiddleware",
    "campaign.accounts.devices.remember",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "campaign.config.urls"
WSGI_APPLICATION = "campaign.config.wsgi.application"
ASGI_APPLICATION = "campaign.config.asgi.application"

_FILE_LOADERS = ["campaign.config.loader.Loader", "django.template.loaders.app_directories.Loader"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [folders.ASSETS / "templates"],
        "OPTIONS": {
            "loaders": [
                ("template_partials.loader.Loader", [("django.template.loaders.cached.Loader", _FILE_LOADERS)])
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "crispy_forms.templatetags.crispy_forms_field",
                "crispy_forms.templatetags.crispy_forms_filters",
                "campaign.web.tags",
                "campaign.sheets.tags",
                "campaign.codex.tags",
                "rolls.templatetags.dice_words",
                "rolls.templatetags.roll_words",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
CRISPY_ALLOWED_TEMPLATE_PACKS = ["bootstrap5"]
CRISPY_TEMPLATE_PACK = "bootstrap5"

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [folders.ASSETS / "static"]
SERVESTATIC_KEEP_ONLY_HASHED_FILES = True  # Each file that is kept is read at every start.
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "campaign.hosting.static_files.Storage"},
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français")]
TIME_ZONE = environment.time_zone()

SESSION_ENGINE = "campaign.accounts.sessions"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "campaign.accounts.sessions.Backend"]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "campaign.accounts.services.FreshStart"},
]

# Name and address count together: a table shares one address, and a stranger elsewhere must not lock a GM out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "campaign.accounts.devices.address_of"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "next"]  # `next` can be an invitation.
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

# Cookies ignore ports, so the default name would clash with any other Django site on localhost.
SESSION_COOKIE_NAME = "paravent_session"
SESSION_COOKIE_AGE = 365 * 24 * 3600  # A table may meet only once a month.
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PARAVENT_URL.startswith("https://")
if SESSION_COOKIE_SECURE:
    MIDDLEWARE.append("django.middleware.clickjacking.XFrameOptionsMiddleware")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and its preloading, would bind other sites of the domain: that is for its holder to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
    SECURE_SSL_REDIRECT = bool(PARAVENT_PROXIES)
    SECURE_SSL_HOST = PARAVENT_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    if not PARAVENT_PROXIES:
        # With no proxy to believe, every request looks like plain HTTP, and Django's redirection would never end.
        MIDDLEWARE.insert(0, "campaign.hosting.middleware.keep_to_https")
        SILENCED_SYSTEM_CHECKS.append("security.W008")
# A referrer never includes the path, which may be an invitation.
SECURE_REFERRER_POLICY = "strict-origin"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [SELF],
    }
}
# Browsers ignore this header on a plain-HTTP LAN, and log an error about it on every page.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if SESSION_COOKIE_SECURE else None
# The admin page of a sheet with all the traits, gear and lines that it may have sends about 10,000.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 15_000
# The import page may send a 5 MB paste along with a 5 MB file in Base64.
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.GM_FORM_MB * 2**20

# With DEBUG off Django would only mail its errors. Its warnings stay out: they quote paths, which can hold secrets.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"class": "campaign.hosting.logs.WithoutTokens", "format": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"terminal": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["terminal"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "ERROR"},
        # It would log each request with its address, and a webhook's is a secret.
        "httpx": {"level": "ERROR"},
        "httpcore": {"level": "ERROR"},
    },
}
