import { api, reply } from "../box/api";
import { Refusal } from "../box/refusal";
import type { Song } from "../box/schema";
import type { JukeboxNote } from "./jukebox-note";
import { songsCalled } from "./song-drawer";

const RETRY_MS = 1000;
const PASSING_REFUSALS = ["offline", "rate", "catalogue"]; // these say nothing about the song

/** A song, and the second at which it is to start. */
export interface Cue {
  song: Song;
  position: number;
}

type Search = (isWanted: () => boolean) => Promise<Cue | undefined>;

/** Finds the demo's next song and has its dance made. It keeps trying through an outage, until it is asked for another. */
export class Playlist {
  private turn?: symbol;
  private readonly unplayable = new Set<string>();

  constructor(
    private readonly note: JukeboxNote,
    private readonly start: (cue: Cue) => void,
  ) {}

  /** Carry on with the song that the box has on, as after a reload, or else begin at the top. */
  resume(): void {
    this.seek(async (isWanted) => {
      const { playback } = await reply(api.GET("/api/now"));
      const { song, position, mode } = playback;
      if (song && mode !== "idle" && !playback.error) return { song, position };
      return this.firstPlayable(undefined, isWanted);
    });
  }

  /** The song that the operator has queued, or else the one after `song` in the whole list. */
  after(song?: Song): void {
    this.seek((isWanted) => this.firstPlayable(song, isWanted));
  }

  /** If that song cannot be played, `otherwise` decides what happens. */
  cue(cue: Cue, otherwise: () => void): void {
    this.seek(async (isWanted) => {
      if (await this.prepare(cue.song)) return cue;
      if (isWanted()) {
        this.cancel();
        otherwise();
      }
      return undefined;
    });
  }

  cancel(): void {
    this.turn = undefined;
    this.note.state("");
  }

  giveUp(song: Song): void {
    this.unplayable.add(song.id);
    this.note.mention(`无法播放 Cannot be played · ${song.title}`);
  }

  private seek(search: Search): void {
    const turn = Symbol();
    const isWanted = () => this.turn === turn;
    this.turn = turn;
    const attempt = async (): Promise<void> => {
      if (!isWanted()) return;
      const cue = await search(isWanted).catch(() => isWanted() && this.note.state("")); // the stage says why
      if (!isWanted()) return;
      if (!cue) return void setTimeout(() => void attempt(), RETRY_MS);
      this.cancel();
      this.start(cue);
    };
    void attempt();
  }

  private async firstPlayable(last: Song | undefined, isWanted: () => boolean): Promise<Cue | undefined> {
    const [queue, songs] = await Promise.all([reply(api.GET("/api/queue")), songsCalled("")]);
    const next = songs.findIndex((song) => song.id === last?.id) + 1;
    const inOrder = [...songs.slice(next), ...songs.slice(0, next)];
    const worthTrying = inOrder.filter((song) => !this.unplayable.has(song.id));
    for (const song of [...queue.map((entry) => entry.song), ...worthTrying]) {
      if (!isWanted()) return undefined;
      if (await this.prepare(song)) return { song, position: 0 };
    }
    if (isWanted()) this.note.state("没有可以播放的歌曲 There is no song to play");
    return undefined;
  }

  /** Have the dance ready before the sound starts. False if the song cannot be read. */
  private async prepare(song: Song): Promise<boolean> {
    const body = { song: song.id };
    this.note.state(`编舞中 Preparing · ${song.title}`);
    const isReady = await reply(api.POST("/api/queue", { params: { query: { wait: true } }, body })).then(
      (entry) => !entry.error,
      (error: unknown) => {
        if (error instanceof Refusal && !PASSING_REFUSALS.includes(error.code)) return false;
        throw error;
      },
    );
    if (isReady) {
      this.unplayable.delete(song.id);
      return true;
    }
    this.giveUp(song);
    await api.POST("/api/unqueue", { body }).catch(() => undefined); // one whose file has gone was never queued
    return false;
  }
}
