package dev.coord.core.queue;

import dev.coord.RefusedException;
import dev.coord.core.queue.plan.Candidate;
import dev.coord.queue.EntryId;
import dev.coord.queue.QueueSettings;
import java.util.List;

/** Acts on what {@link RefusedLandings} has found: it rejects the culprit, or pauses until another entry comes. */
record RefusalResponse(MergerContext context, Lander lander, RefusedLandings refusals) {
    void refused(CheckPipeline current, Candidate candidate, RefusedException refusal) {
        String words = Verdicts.shortened(String.valueOf(refusal.getMessage()));
        List<EntryId> entries = candidate.line().stream().map(Candidate::entry).toList();
        if (refusals.refused(entries, words + " " + refusal.hint())) {
            EntryRecord culprit = current.entry(candidate.entry());
            lander.reject(culprit, context.queues().rejections(context.target()).refused(culprit, words), "");
        }
    }

    void pause() {
        if (refusals.lastWords().isEmpty()) {
            // They were refused under an earlier merger, and the reason must quote the repository.
            refusals.retry();
            return;
        }
        List<EntryId> refused = refusals.aside();
        String reason = "The landing of "
                + Rejections.sample(refused.stream().map(EntryId::value).toList())
                + " was refused, and no other entry is here to show whether the content is the cause. "
                + refusals.lastWords()
                + "\nThe merger goes on with the next entry that comes, or on: coord queue resume";
        lander.pause(new QueueControl.Pause(reason, true, refused));
    }

    /** Ends a pause for refused landings once there is another entry to try, or none of those is left. */
    boolean liftsPause(QueueState state) {
        QueueControl.Pause pause = state.control().pause();
        List<EntryId> refused = pause == null ? null : pause.refused();
        if (pause == null || refused == null) {
            return false;
        }
        QueueSettings settings =
                context.options().overrides().apply(context.queues().settingsToShow(context.target()));
        if (state.open().stream().anyMatch(entry -> refused.contains(entry.id()))
                && state.open().stream().noneMatch(entry -> !refused.contains(entry.id()) && entry.mayLand(settings))) {
            return false;
        }
        if (lander.commit((rules, tx) -> rules.lift(tx, pause))) {
            refusals.continueFrom(refused, state.control().resumed().resumes());
        }
        return true;
    }
}
