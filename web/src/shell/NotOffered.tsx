import { FolderX } from "lucide-preact";
import { Empty } from "../parts/Empty";

/** For a link that was made while another server ran on this port. */
export const NotOffered = () => (
  <main class="locked">
    <h1 class="unseen">gitmem</h1>
    <Empty icon={FolderX} title="This server does not offer that store">
      <p>It was moved, is no longer trusted, or the server was started for another store alone.</p>
      <a class="button primary" href={location.pathname}>
        Open the server's own store
      </a>
    </Empty>
  </main>
);
