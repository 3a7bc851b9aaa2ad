#pragma once

#include <adwaita.h>

typedef enum
{
  EMBER_PRIVACY_NOT_ASKED,
  EMBER_PRIVACY_KEPT, /* in these two the dialog offers the choice, and begins so */
  EMBER_PRIVACY_REDACTED,
} EmberPrivacy;

/* Asks where to save. Activates @action on @widget with "(ssb)": @kind, the URI, and whether to redact. */
void ember_choose_destination (GtkWidget *widget,
                               const char *action,
                               const char *kind,
                               const char *suggested_name,
                               EmberPrivacy privacy);

/* Returns: (transfer full): the file in that action's @parameter. The other two are nullable. */
GFile *ember_destination_parse (GVariant *parameter, const char **kind, gboolean *redacts);

/* Called on a thread. */
typedef gboolean (*EmberSaveFunc) (gpointer data,
                                   GFile *destination,
                                   GCancellable *cancellable,
                                   GError **error);

/* Saves in the background, under a toast with Cancel, and says how it went. Takes over @data. */
void ember_save (GtkWidget *widget,
                 GFile *destination,
                 EmberSaveFunc save,
                 gpointer data,
                 GDestroyNotify data_free);
void ember_save_bytes (GtkWidget *widget, GFile *destination, GBytes *bytes);

/* An EmberSaveFunc for GBytes. The file is private to the user, as what it is made from may be. */
gboolean ember_write_bytes (gpointer bytes, GFile *destination, GCancellable *cancellable, GError **error);
