<p class="banner bad">No scheduler is running, so no schedule fires. Start one with <code>windlass scheduler</code>.</p>
