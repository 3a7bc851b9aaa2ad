/* Start and stop events of EventSources: requests, HTTP calls, connects, and the program's own. */

#include "nettrace-activities.h"

#define HOSTING "Microsoft.AspNetCore.Hosting"
#define KESTREL "Microsoft-AspNetCore-Server-Kestrel"
#define HTTP "System.Net.Http"
#define SOCKETS "System.Net.Sockets"
#define HTTP_TOPIC "http"
#define CONNECT_TOPIC "connect"
#define FIRST_SERVER_ERROR 500
/* Shorter runs of hexadecimal digits are too often words. */
#define SHORTEST_HEXADECIMAL_ID 16

typedef struct
{
  NettraceContext *context;
} Activities;

/* Providers whose pairs are the framework's own plumbing. They stay among the raw events. */
static const char *const plumbing_prefixes[] = {
  "System.",
  "Microsoft.AspNetCore",
  "Microsoft-AspNetCore",
  "Microsoft-Windows-",
  "Microsoft-DotNETCore-",
  "Microsoft-Diagnostics-",
  "Microsoft-Extensions-",
  "Microsoft-System-",
  "Microsoft.Data.",
  "Npgsql",
  "Private.Internal",
};

static gboolean
looks_like_id (const char *segment)
{
  gsize length = strlen (segment);

  return length > 0 &&
         (strspn (segment, "0123456789") == length ||
          (length >= SHORTEST_HEXADECIMAL_ID && strspn (segment, "0123456789abcdefABCDEF-") == length));
}

/* The events have the path but not the route that matched it, so ids are recognised by their look. */
static char *
infer_route (const char *path)
{
  g_autofree char *without_query = g_strndup (path, strcspn (path, "?"));
  g_auto (GStrv) segments = g_strsplit (without_query, "/", -1);

  for (char **segment = segments; *segment != NULL; segment++)
    if (looks_like_id (*segment))
      {
        g_free (*segment);
        *segment = g_strdup ("{id}");
      }
  return g_strjoinv ("/", segments);
}

static void
begin_with_path (NettraceContext *context,
                 const NettraceEvent *event,
                 EmberSpanKind kind,
                 const char *topic,
                 const char *prefix,
                 const char *path)
{
  g_autofree char *route = infer_route (path);
  g_autofree char *name = g_strconcat (prefix, path, NULL);
  g_autofree char *group = g_strconcat (prefix, route, NULL);

  ember_fields_add_text (context->fields, "path", path);
  ember_fields_add_text (context->fields, "route", route);
  nettrace_pairs_begin (context->pairs, event, kind, topic, NULL, name, group);
}

void
nettrace_operation_set_status (NettraceOperation *operation, const char *status)
{
  gint64 code = g_ascii_strtoll (status, NULL, 10);

  if (operation == NULL || code <= 0 || (operation->span.flags & EMBER_SPAN_HAS_STATUS))
    return;
  ember_fields_add_integer (operation->fields, "status", code);
  operation->span.flags |= EMBER_SPAN_HAS_STATUS | (code >= FIRST_SERVER_ERROR ? EMBER_SPAN_FAILED : 0);
}

static void
mark_failed (const Activities *self, const NettraceEvent *event, const char *topic, const char *error)
{
  NettraceOperation *operation = nettrace_pairs_find (self->context->pairs, event, topic, NULL);

  if (operation == NULL)
    return;
  operation->span.flags |= EMBER_SPAN_FAILED;
  ember_fields_add_text (operation->fields, "error", error);
}

static void
on_request_start (gpointer state, const NettraceEvent *event)
{
  NettraceContext *context = ((Activities *) state)->context;
  EmberReader payload = nettrace_event_payload (event);
  g_autofree char *method = ember_reader_utf16 (&payload);
  g_autofree char *path = ember_reader_utf16 (&payload);
  g_autofree char *prefix = g_strconcat (method, " ", NULL);

  ember_fields_add_text (context->fields, "method", method);
  begin_with_path (context, event, EMBER_SPAN_REQUEST, NETTRACE_REQUEST_TOPIC, prefix, path);
}

static void
on_request_stop (gpointer state, const NettraceEvent *event)
{
  nettrace_pairs_end (((Activities *) state)->context->pairs, event, NETTRACE_REQUEST_TOPIC, NULL);
}

static void
on_unhandled_exception (gpointer state, const NettraceEvent *event)
{
  mark_failed (state, event, NETTRACE_REQUEST_TOPIC, "unhandled exception");
}

static void
on_http_start (gpointer state, const NettraceEvent *event)
{
  NettraceContext *context = ((Activities *) state)->context;
  EmberReader payload = nettrace_event_payload (event);
  g_autofree char *scheme = ember_reader_utf16 (&payload);
  g_autofree char *host = ember_reader_utf16 (&payload);
  guint32 port = ember_reader_u32 (&payload);
  g_autofree char *path = ember_reader_utf16 (&payload);
  g_autofree char *origin = g_strdup_printf ("%s://%s:%u", scheme, host, port);

  ember_fields_add_text (context->fields, "host", host);
  ember_fields_add_integer (context->fields, "port", port);
  begin_with_path (context, event, EMBER_SPAN_HTTP, HTTP_TOPIC, origin, path);
}

static void
on_http_stop (gpointer state, const NettraceEvent *event)
{
  NettracePairs *pairs = ((Activities *) state)->context->pairs;
  g_autofree char *fields = nettrace_event_decode (event);
  g_autofree char *status = nettrace_field (fields, "statusCode");

  nettrace_operation_set_status (nettrace_pairs_find (pairs, event, HTTP_TOPIC, NULL), status);
  nettrace_pairs_end (pairs, event, HTTP_TOPIC, NULL);
}

static void
on_call_failed (gpointer state, const NettraceEvent *event)
{
  g_autofree char *fields = nettrace_event_decode (event);
  g_autofree char *message = nettrace_field (fields, "exceptionMessage");

  mark_failed (state, event, g_str_equal (event->metadata->provider_name, HTTP) ? HTTP_TOPIC : CONNECT_TOPIC,
               message);
}

/* SocketAddress.ToString() lists the bytes of a sockaddr: "InterNetwork:16:{0,80,127,0,0,1,0,…}". */
static char *
describe_endpoint (const char *address)
{
  const char *brace = strchr (address, '{');
  g_auto (GStrv) numbers = g_strsplit (brace != NULL ? brace + 1 : "", ",", 32);
  gboolean is_ipv6 = g_str_has_prefix (address, "InterNetworkV6:");
  g_autoptr (GInetAddress) host = NULL;
  g_autofree char *host_text = NULL;
  guint8 bytes[32] = { 0 };

  if (!g_str_has_prefix (address, "InterNetwork"))
    return g_strdup (address);
  for (guint i = 0; numbers[i] != NULL; i++)
    bytes[i] = g_ascii_strtoull (numbers[i], NULL, 10);
  host = g_inet_address_new_from_bytes (bytes + (is_ipv6 ? 6 : 2),
                                        is_ipv6 ? G_SOCKET_FAMILY_IPV6 : G_SOCKET_FAMILY_IPV4);
  host_text = g_inet_address_to_string (host);
  return g_strdup_printf (is_ipv6 ? "[%s]:%d" : "%s:%d", host_text, bytes[0] << 8 | bytes[1]);
}

static void
on_connect_start (gpointer state, const NettraceEvent *event)
{
  NettraceContext *context = ((Activities *) state)->context;
  EmberReader payload = nettrace_event_payload (event);
  g_autofree char *address = ember_reader_utf16 (&payload);
  g_autofree char *endpoint = describe_endpoint (address);
  g_autofree char *name = g_strconcat ("Connect to ", endpoint, NULL);

  ember_fields_add_text (context->fields, "address", endpoint);
  nettrace_pairs_begin (context->pairs, event, EMBER_SPAN_CONNECT, CONNECT_TOPIC, NULL, name, NULL);
}

static void
on_connect_stop (gpointer state, const NettraceEvent *event)
{
  nettrace_pairs_end (((Activities *) state)->context->pairs, event, CONNECT_TOPIC, NULL);
}

/* Returns: (transfer full): "Provider/Import" for both ImportStart and ImportStop. */
static char *
topic_of (const NettraceMetadata *metadata)
{
  const char *suffix = g_str_has_suffix (metadata->name, "Start") ? "Start" : "Stop";
  gsize length = strlen (metadata->name) - (g_str_has_suffix (metadata->name, suffix) ? strlen (suffix) : 0);

  return g_strdup_printf ("%s/%.*s", metadata->provider_name, (int) length, metadata->name);
}

static void
on_own_start (gpointer state, const NettraceEvent *event)
{
  NettraceContext *context = ((Activities *) state)->context;
  g_autofree char *topic = topic_of (event->metadata);
  g_autofree char *fields = nettrace_event_decode (event);

  g_string_append (context->fields, fields);
  nettrace_pairs_begin (context->pairs, event, EMBER_SPAN_ACTIVITY, topic, NULL, topic, NULL);
}

static void
on_own_stop (gpointer state, const NettraceEvent *event)
{
  NettracePairs *pairs = ((Activities *) state)->context->pairs;
  g_autofree char *topic = topic_of (event->metadata);
  g_autofree char *fields = nettrace_event_decode (event);
  NettraceOperation *operation = nettrace_pairs_find (pairs, event, topic, NULL);

  if (operation != NULL && fields[0] != '\0')
    {
      ember_fields_add (operation->fields, EMBER_FIELD_OBJECT, "stop", "");
      g_string_append (operation->fields, fields);
      ember_fields_add (operation->fields, EMBER_FIELD_END, "", "");
    }
  nettrace_pairs_end (pairs, event, topic, NULL);
}

/* Where Kestrel's events are on, its activity lies between a request and all that the request does. */
static void
on_kestrel_start (gpointer state, const NettraceEvent *event)
{
  NettracePairs *pairs = ((Activities *) state)->context->pairs;

  nettrace_pairs_begin (pairs, event, EMBER_SPAN_ACTIVITY, KESTREL, NULL, "", "")->is_link = TRUE;
}

static void
on_kestrel_stop (gpointer state, const NettraceEvent *event)
{
  nettrace_pairs_end (((Activities *) state)->context->pairs, event, KESTREL, NULL);
}

static NettraceHandler
choose (const NettraceMetadata *metadata)
{
  static const NettraceNamedRoute routes[] = {
    { HOSTING, "RequestStart", on_request_start },
    { HOSTING, "RequestStop", on_request_stop },
    { HOSTING, "UnhandledException", on_unhandled_exception },
    { KESTREL, "RequestStart", on_kestrel_start },
    { KESTREL, "RequestStop", on_kestrel_stop },
    { HTTP, "RequestStart", on_http_start },
    { HTTP, "RequestStop", on_http_stop },
    { HTTP, "RequestFailed", on_call_failed },
    { SOCKETS, "ConnectStart", on_connect_start },
    { SOCKETS, "ConnectStop", on_connect_stop },
    { SOCKETS, "ConnectFailed", on_call_failed },
    { NULL },
  };
  NettraceHandler known = nettrace_route_by_name (routes, metadata);

  if (known != NULL)
    return known;
  for (gsize i = 0; i < G_N_ELEMENTS (plumbing_prefixes); i++)
    if (g_str_has_prefix (metadata->provider_name, plumbing_prefixes[i]))
      return NULL;

  /* Before .NET 5 the file has no opcodes, and only the names tell. */
  if (metadata->opcode == NETTRACE_OPCODE_START || g_str_has_suffix (metadata->name, "Start"))
    return on_own_start;
  if (metadata->opcode == NETTRACE_OPCODE_STOP || g_str_has_suffix (metadata->name, "Stop"))
    return on_own_stop;
  return NULL;
}

const NettraceTracker nettrace_activities_tracker = { sizeof (Activities), NULL, choose, NULL, NULL };
