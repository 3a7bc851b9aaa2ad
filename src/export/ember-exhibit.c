#include "ember-exhibit.h"

#include "ember-picture.h"
#include "ember-redact.h"
#include "ember-report.h"

typedef enum
{
  SCENE_WHOLE,
  SCENE_OF_CODE, /* not redacted, for what shows nothing that redaction would change */
  SCENE_REDACTED,
  N_SCENES
} SceneKind;

struct _EmberExhibit
{
  EmberReview *review;
  GMutex lock;
  EmberScene *scenes[N_SCENES];
};

EmberExhibit *
ember_exhibit_new (EmberReview *review)
{
  EmberExhibit *self = g_atomic_rc_box_new0 (EmberExhibit);

  self->review = ember_review_ref (review);
  g_mutex_init (&self->lock);
  return self;
}

EmberExhibit *
ember_exhibit_ref (EmberExhibit *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
exhibit_clear (gpointer data)
{
  EmberExhibit *self = data;

  for (guint i = 0; i < N_SCENES; i++)
    g_clear_pointer (&self->scenes[i], ember_scene_free);
  g_mutex_clear (&self->lock);
  ember_review_unref (self->review);
}

void
ember_exhibit_unref (EmberExhibit *self)
{
  g_atomic_rc_box_release_full (self, exhibit_clear);
}

/* Redacting copies the index, which a large trace should be spared for a flame graph. */
static gboolean
shows_only_code (const EmberReview *review, const EmberPictureOptions *options)
{
  for (guint i = 0; i < review->notes->len; i++)
    if (g_variant_lookup (((EmberNote *) review->notes->pdata[i])->viewpoint, "span", "(&sxxx)", NULL, NULL,
                          NULL, NULL))
      return FALSE;
  return ember_view_is_of_profile (options->view) && options->view != EMBER_VIEW_SUMMARY &&
         !options->has_timeline && !ember_review_has_private_names (review);
}

static EmberScene *
get_scene (EmberExhibit *self, const EmberPictureOptions *options, GCancellable *cancellable, GError **error)
{
  SceneKind kind = options->shows_private                    ? SCENE_WHOLE
                   : shows_only_code (self->review, options) ? SCENE_OF_CODE
                                                             : SCENE_REDACTED;
  g_autoptr (EmberReview) review = NULL;

  if (self->scenes[kind] != NULL)
    return self->scenes[kind];
  review = kind == SCENE_REDACTED
               ? ember_review_redact (self->review, EMBER_REDACT_DROP_EVENTS, cancellable, error)
               : ember_review_ref (self->review);
  if (review != NULL)
    self->scenes[kind] = ember_scene_new (review, kind != SCENE_WHOLE);
  return self->scenes[kind];
}

GBytes *
ember_exhibit_draw (EmberExhibit *self,
                    const EmberPictureOptions *options,
                    GCancellable *cancellable,
                    GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  EmberScene *scene = get_scene (self, options, cancellable, error);

  return scene != NULL ? ember_picture_render (scene, options, cancellable, error) : NULL;
}

GBytes *
ember_exhibit_describe (EmberExhibit *self,
                        const EmberPictureOptions *options,
                        GCancellable *cancellable,
                        GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  EmberScene *scene = get_scene (self, options, cancellable, error);

  return scene != NULL ? ember_report_describe_view (scene, options, cancellable, error) : NULL;
}

gboolean
ember_exhibit_write_report (EmberExhibit *self,
                            const EmberPictureOptions *options,
                            GFile *destination,
                            GCancellable *cancellable,
                            GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  EmberScene *scene =
      get_scene (self, &(EmberPictureOptions){ EMBER_VIEW_SUMMARY, .shows_private = options->shows_private },
                 cancellable, error);

  return scene != NULL && ember_report_write (scene, options, destination, cancellable, error);
}
