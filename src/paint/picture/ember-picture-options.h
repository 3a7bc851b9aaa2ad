#pragma once

#include "ember-span-list.h"
#include "picture/ember-marks.h"

typedef enum
{
  EMBER_VIEW_FLAME,
  EMBER_VIEW_TREE,
  EMBER_VIEW_TIMELINE,
  EMBER_VIEW_RETENTION,
  EMBER_VIEW_SUMMARY,
  EMBER_VIEW_METHODS,
  EMBER_VIEW_OBJECT_TYPES,
  EMBER_VIEW_EVENTS,
  EMBER_VIEW_HEAP_TYPES,
  EMBER_VIEW_DOMINATORS,
  EMBER_N_VIEWS
} EmberPictureView;

/* For scripts and viewpoints. NULL ends the list. */
extern const char *const ember_view_names[EMBER_N_VIEWS + 1];

const char *ember_view_get_label (EmberPictureView view);
gboolean ember_view_is_of_heap (EmberPictureView view);
/* Returns: whether it weighs the selection by its metric. */
gboolean ember_view_is_of_profile (EmberPictureView view);
/* Returns: whether @trace has anything to draw in @view. */
gboolean ember_view_suits (EmberPictureView view, const EmberTrace *trace, const EmberQuery *query);

typedef enum
{
  EMBER_PICTURE_PNG,
  EMBER_PICTURE_SVG,
  EMBER_PICTURE_PDF
} EmberPictureFormat;

/* Returns: whether @name ends in .png, .svg or .pdf, and which in @format. */
gboolean ember_picture_format_of_name (const char *name, EmberPictureFormat *format);

typedef enum
{
  EMBER_EVENTS_EACH,
  EMBER_EVENTS_BY_NAME,
  EMBER_EVENTS_BY_STACK
} EmberEventGrouping;

extern const char *const ember_event_grouping_names[];

#define EMBER_PICTURE_WIDTH 900 /* of a review's column */
#define EMBER_PICTURE_SIDE_LIMIT 16000

/* It owns what it points to, all of which is nullable. */
typedef struct
{
  EmberPictureView view;
  gboolean is_inverted;
  char *heap_type; /* whose retention to draw; by default the suspect */
  EmberSpanKinds span_kinds;
  EmberEventGrouping event_grouping;

  char *title; /* by default the file's name */
  gboolean has_timeline;
  gboolean has_top_rows;
  gboolean hides_notes;
  gboolean shows_private; /* paths, URLs, SQL, messages, command lines and host names */
  GArray *marks;          /* see ember-marks.h */

  EmberPictureFormat format;
  int width;
  int height; /* 0 for as much as the view needs */
  double scale;
  gboolean is_dark;
} EmberPictureOptions;

/* Returns: a sharp PNG for a review, of the view that @viewpoint (nullable) has, or that suits @trace. */
EmberPictureOptions ember_picture_options_new (const EmberTrace *trace, GVariant *viewpoint);
EmberPictureOptions ember_picture_options_copy (const EmberPictureOptions *self);
void ember_picture_options_clear (EmberPictureOptions *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberPictureOptions, ember_picture_options_clear)
