#include "workflows/index/http.h"

#include "support/bundle.h"
#include "support/dynlib.h"
#include "support/file.h"
#include "support/limits.h"

/* The options that replace CURLOPT_PROTOCOLS need libcurl 7.85, which many clusters lack. */
#define CURL_DISABLE_DEPRECATION
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <stdlib.h>
#include <strings.h>

enum {
    SILENT_SECONDS = 20, /* to connect, and between two pieces of a response */
    MOST_REDIRECTS = 5,
    MOST_HEADER_BYTES = 256 << 10,
    HTTP_OK = 200,
};

#define FUNCTIONS(X)                                                                               \
    X(curl_easy_init)                                                                              \
    X(curl_easy_cleanup)                                                                           \
    X(curl_easy_setopt)                                                                            \
    X(curl_easy_perform)                                                                           \
    X(curl_easy_getinfo)                                                                           \
    X(curl_easy_strerror)

static struct { FUNCTIONS(DYNLIB_POINTER) } api;

/* The parentheses keep curl.h's macros of the same names from expanding. */
#define SET_OPTION(handle, option, value) (api.curl_easy_setopt)(handle, option, value)

typedef struct Download {
    CURL *handle;
    Text *body;
    size_t room, header_bytes;
    bool is_too_large;
} Download;

static void download_free(Download *download) {
    api.curl_easy_cleanup(download->handle);
}

static size_t receive_body(char *bytes, size_t one, size_t count, void *context) {
    Download *download = context;
    download->is_too_large = one * count > download->room;
    if (download->is_too_large)
        return 0;
    text_add_n(download->body, bytes, count);
    download->room -= count;
    return count;
}

static size_t receive_header(const char *bytes, size_t one, size_t count, void *context) {
    (void)bytes;
    Download *download = context;
    download->header_bytes += one * count;
    return download->header_bytes > MOST_HEADER_BYTES ? 0 : count;
}

/* NULL leaves it to libcurl, but the bundled one does not know where this system keeps them. */
static const char *trusted_certificates(void) {
    static const char *const places[] = {"/etc/ssl/certs/ca-certificates.crt",
                                         "/etc/pki/tls/certs/ca-bundle.crt",
                                         "/etc/ssl/ca-bundle.pem"};
    const char *chosen = getenv("SSL_CERT_FILE");
    if (chosen && *chosen)
        return chosen;
    for (size_t i = 0; bundle_path("lib") && i < COUNT_OF(places); i++)
        if (file_exists(places[i]))
            return places[i];
    return NULL;
}

static CURLcode configure(Download *download, const char *url) {
    long protocols = CURLPROTO_HTTPS | (strncasecmp(url, "https:", 6) ? CURLPROTO_HTTP : 0);
    const struct {
        CURLoption option;
        long value;
    } numbers[] = {
        {CURLOPT_PROTOCOLS, protocols},
        {CURLOPT_REDIR_PROTOCOLS, protocols},
        {CURLOPT_FOLLOWLOCATION, 1},
        {CURLOPT_MAXREDIRS, MOST_REDIRECTS},
        {CURLOPT_FAILONERROR, 1},
        {CURLOPT_CONNECTTIMEOUT, SILENT_SECONDS},
        {CURLOPT_LOW_SPEED_TIME, SILENT_SECONDS},
        {CURLOPT_LOW_SPEED_LIMIT, 100},
        {CURLOPT_TIMEOUT, (long)limit_of(LIMIT_INDEX_SECONDS)},
    };
    CURL *handle = download->handle;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        CURLcode code = SET_OPTION(handle, numbers[i].option, numbers[i].value);
        if (code != CURLE_OK)
            return code;
    }
    const char *certificates = trusted_certificates();
    if (certificates)
        SET_OPTION(handle, CURLOPT_CAINFO, certificates);
    SET_OPTION(handle, CURLOPT_USERAGENT, "sigtrail/" SIGTRAIL_VERSION);
    SET_OPTION(handle, CURLOPT_WRITEFUNCTION, receive_body);
    SET_OPTION(handle, CURLOPT_WRITEDATA, download);
    SET_OPTION(handle, CURLOPT_HEADERFUNCTION, receive_header);
    SET_OPTION(handle, CURLOPT_HEADERDATA, download);
    return SET_OPTION(handle, CURLOPT_URL, url);
}

static Str describe_failure(const Download *download, CURLcode code) {
    long status = 0, redirects = 0;
    (api.curl_easy_getinfo)(download->handle, CURLINFO_RESPONSE_CODE, &status);
    (api.curl_easy_getinfo)(download->handle, CURLINFO_REDIRECT_COUNT, &redirects);
    if (download->header_bytes > MOST_HEADER_BYTES)
        return str_format("the server sent more than %d KB of headers", MOST_HEADER_BYTES >> 10);
    if (code == CURLE_HTTP_RETURNED_ERROR || (code == CURLE_OK && status != HTTP_OK))
        return str_format("the server answered with HTTP status %ld", status);
    if (code == CURLE_UNSUPPORTED_PROTOCOL && redirects)
        return str_intern("it redirects to another scheme; only a change to https is followed");
    if (code == CURLE_SSL_CACERT_BADFILE)
        return str_intern("cannot read the trusted certificates; install ca-certificates, or name "
                          "their file in $SSL_CERT_FILE");
    if (code == CURLE_OPERATION_TIMEDOUT)
        return str_format("the server was silent for %d seconds, or %s", SILENT_SECONDS,
                          limit_refusal(LIMIT_INDEX_SECONDS));
    return code == CURLE_OK ? NULL : str_intern(api.curl_easy_strerror(code));
}

Error *http_get(const char *url, size_t most, Text *body, bool *too_large) {
    static const char *const names[] = {FUNCTIONS(DYNLIB_NAME)};
    if (!api.curl_easy_strerror)
        TRY(error_in("an index on the web needs libcurl",
                     dynlib_load("libcurl.so.4", names, COUNT_OF(names), &api)));
    AUTO(download_free) Download download = {api.curl_easy_init(), body, .room = most};
    if (!download.handle)
        return error_coded(ERROR_SYSTEM, "libcurl could not start");
    CURLcode code = configure(&download, url);
    if (code == CURLE_OK)
        code = api.curl_easy_perform(download.handle);
    *too_large = download.is_too_large;
    Str failure = *too_large ? NULL : describe_failure(&download, code);
    return failure ? error_coded(ERROR_NETWORK, "%s", failure) : NULL;
}
