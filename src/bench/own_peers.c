#include "bench/own_peers.h"

#include <stdio.h>
#include <string.h>

const Choice *peer_rows_find(const PeerRows *defined, const char *name) {
  for (size_t i = 0; i < defined->count; i++)
    if (strcasecmp(defined->rows[i]->name, name) == 0) return defined->rows[i];
  return nullptr;
}

static bool define(OwnPeers *all, const char *text, bool overridden, PeerRows *defined,
                   Error *error) {
  static_assert(MAX_PEER_NAME == 36, "the width in the format below");
  char name[MAX_PEER_NAME + 1];
  int start = 0;
  if (sscanf(text, "%36[A-Za-z0-9._+-] = %n", name, &start) != 1 || !start || !text[start])
    return error_set(error,
                     "'%.200s' is not NAME=COMMAND, with a name of up to %d letters, digits and "
                     "._+-",
                     text, MAX_PEER_NAME);
  if (choice_find(&markers, name, error) || choice_find(&peers, name, error))
    return error_set(error, "'%s' is a built-in marker; choose another name", name);
  bool known = peer_rows_find(defined, name);
  if (known && overridden) return true;

  Peer *peer = all->items;
  while (peer < all->items + all->count && strcasecmp(peer->choice.name, name) != 0) peer++;
  if (peer == all->items + MAX_OWN_PEERS)
    return error_set(error, "a run can define %d peers at most", MAX_OWN_PEERS);
  if (peer == all->items + all->count) {
    const char *kept = memcpy(all->names[all->count++], name, sizeof name);
    *peer = (Peer){{kept}, .max_threads = MAX_THREADS, .command = text + start};
  }
  if (strcmp(peer->command, text + start) != 0)
    return error_set(error, "'%s' already names another command; give each its own name", name);
  if (!known) defined->rows[defined->count++] = &peer->choice;
  return true;
}

bool own_peers_define(OwnPeers *all, const Settings *settings, PeerRows *defined, Error *error) {
  defined->count = 0;
  for (const Settings *layer = settings; layer; layer = layer->defaults)
    for (size_t i = 0; i < layer->count; i++) {
      const Setting *setting = &layer->items[i];
      if (strcmp(setting->key, "peer") == 0 &&
          !define(all, setting->value, layer != settings, defined, error))
        return setting_blame(setting, error);
    }
  return true;
}
