#include "common/model/explanation.h"

#include <glib.h>

Explanation *kept_explanation(Explanation explanation) {
    static GMutex mutex;
    static GSList *kept;
    Explanation *own = g_memdup2(&explanation, sizeof explanation);
    g_mutex_lock(&mutex);
    kept = g_slist_prepend(kept, own);
    g_mutex_unlock(&mutex);
    return own;
}
