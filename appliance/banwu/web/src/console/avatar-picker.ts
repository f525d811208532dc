import { api, reply } from "../box/api";
import type { Avatar } from "../box/schema";
import { el } from "../dom";
import { LOOKS } from "../theatre/looks";
import { attempt, button, card, check, chip, view } from "./widgets";
import { type Phrase, say } from "./words";

export function avatarPicker(choose: (avatar: string) => void) {
  let chosen = "";
  const chips = el("div", { className: "chips" });
  const showAdded = view(chips, (added: Avatar[]) => [
    ...LOOKS.map((look) => {
      const id = look === LOOKS[0] ? "" : look; // the settings call the default avatar ""
      return chip("avatar", id, () => pick(id), el("i", { className: `swatch ${look}` }), say(look as Phrase));
    }),
    ...added.map(({ id, name }) => chip("avatar", id, () => pick(id), name)),
  ]);
  const list = async () => showAdded(await reply(api.GET("/api/avatars")));

  const file = el("input", { type: "file", hidden: true, onchange: () => attempt(upload()) }); // phones know no .vrm to accept
  const add = button("addAvatar", () => file.click());
  async function upload(): Promise<void> {
    const [picked] = file.files ?? [];
    file.value = "";
    if (!picked) return;
    add.disabled = true;
    try {
      const name = picked.name.replace(/\.vrm$/i, "");
      const { id } = await reply(
        api.POST("/api/avatars", {
          params: { query: { name } },
          headers: { "Content-Type": "application/octet-stream" },
          body: picked,
          bodySerializer: (file) => file,
        }),
      );
      await list();
      pick(id);
    } finally {
      add.disabled = false;
    }
  }
  const remove = button("removeAvatar", async () => {
    if (!confirm(say("sure"))) return;
    showAdded(await reply(api.DELETE("/api/avatars/{id}", { params: { path: { id: chosen } } })));
    show("");
  });

  function pick(avatar: string): void {
    show(avatar);
    choose(avatar);
  }
  function show(avatar: string): void {
    chosen = avatar === LOOKS[0] ? "" : avatar;
    check(chips, chosen);
    remove.hidden = !chosen || LOOKS.includes(chosen);
  }
  show("");
  return { list, show, element: card("avatar", chips, el("div", { className: "row wrap" }, add, remove, file)) };
}
