from django.urls import URLPattern, URLResolver, include, path

from rolls.views import campaign_file, demo, growth, saved_spells, settings
from rolls.views.evening import urls as evening
from rolls.views.player import acts
from rolls.views.player import page as seat
from rolls.views.reference import rules, statistics
from rolls.views.scenes import urls as scenes
from rolls.views.screen import characters, checks, commands, fights, forecast, messages, page, requests, tasks

of_character = [
    path("controls/", characters.controls, name="controls"),
    path("vitality/", characters.change_vitality, name="vitality"),
    path("gauge/", characters.move_gauge, name="gauge"),
    path("experience/", growth.for_gm, name="experience"),
    path("switch/", characters.flip_switch, name="switch"),
    path("condition/", characters.change_condition, name="condition"),
    path("turn/", characters.take_turn, name="turn"),
    path("message/", messages.write, name="write_to"),
    path("backlash/", checks.backlash, name="backlash"),
    path("leave/", fights.leave, name="leave_fight"),
]

in_campaign: list[URLPattern | URLResolver] = [
    path("", page.screen, name="screen"),
    path("stream/", page.stream, name="screen_stream"),
    path("panel/", checks.panel, name="panel"),
    path("roll/", checks.roll, name="roll"),
    path("pin/", checks.pin, {"on": True}, name="pin"),
    path("unpin/", checks.pin, {"on": False}, name="unpin"),
    path("journal/<slug:key>/again/", checks.roll_again, name="roll_again"),
    path("spell/", checks.keep_spell, name="keep_spell"),
    path("sheets/<slug:key>/spells/new/", saved_spells.edit, name="new_spell"),
    path("sheets/<slug:key>/spells/<slug:spell>/", saved_spells.edit, name="edit_spell"),
    path("sheets/<slug:key>/spells/<slug:spell>/delete/", saved_spells.delete, name="delete_spell"),
    path("tasks/new/", tasks.open_task, name="open_task"),
    path("tasks/<slug:key>/", tasks.edit, name="edit_task"),
    path("tasks/<slug:key>/continue/", tasks.continue_task, name="continue_task"),
    path("tasks/<slug:key>/put-away/", tasks.put_away, name="put_task_away"),
    path("command/", commands.run, name="command"),
    path("command/preview/", commands.preview, name="command_preview"),
    path("command/syntax/", commands.syntax, name="command_syntax"),
    path("cast/", page.find_characters, name="find_characters"),
    path("cast/<slug:key>/", include(of_character)),
    path("fight/roster/", fights.roster, name="roster"),
    path("fight/prepare/", fights.prepare, name="prepare_fight"),
    path("fight/prepared/<slug:key>/", fights.roster, name="prepared_roster"),
    path("fight/prepared/<slug:key>/save/", fights.prepare, name="save_prepared"),
    path("fight/prepared/<slug:key>/discard/", fights.discard, name="discard_prepared"),
    path("fight/prepared/<slug:key>/start/", fights.start_prepared, name="start_prepared"),
    path("fight/forecast/", forecast.forecast, name="forecast"),
    path("fight/start/", fights.start, name="start_fight"),
    path("fight/join/", fights.join, name="join_fight"),
    path("fight/next/", fights.end_beat, name="next"),
    path("fight/end/", fights.end, name="end_fight"),
    path("requests/<slug:key>/roll/", requests.settle, {"hand_back": False}, name="roll_request"),
    path("requests/<slug:key>/hand-back/", requests.settle, {"hand_back": True}, name="hand_back"),
    path("requests/<slug:key>/answer/", requests.answer, {"decides": True}, name="answer_request"),
    path("requests/<slug:key>/reply/", requests.answer, {"decides": False}, name="reply_request"),
    path("requests/<slug:key>/approve/", growth.approve, name="approve_dot"),
    path("requests/waiting/", requests.waiting, name="waiting_requests"),
    path("message/", messages.choose_player, name="message"),
    *scenes.in_campaign,
    *evening.in_campaign,
    path("settings/", settings.settings, name="settings"),
    path("export/", campaign_file.download, name="export_campaign"),
    path("delete/", campaign_file.delete, name="delete_campaign"),
    path("rules/", rules.rules, name="rules"),
    path("statistics/", statistics.statistics, name="statistics"),
]

at_seat = [
    path("", seat.page, name="seat"),
    path("stream/", seat.stream, name="seat_stream"),
    path("chances/", seat.my_chances, name="seat_chances"),
    path("sheet/", seat.edit_sheet, name="seat_sheet"),
    path("ask/", acts.ask, name="seat_ask"),
    path("requests/<slug:key>/withdraw/", acts.withdraw, name="seat_withdraw"),
    path("requests/<slug:key>/roll/", acts.roll, name="seat_roll"),
    *scenes.at_seat,
    path("gauge/", acts.move_gauge, name="seat_gauge"),
    path("experience/", growth.for_player, name="seat_experience"),
    path("rules/", rules.seat_rules, name="seat_rules"),
    path("statistics/", statistics.seat_statistics, name="seat_statistics"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("import/", campaign_file.upload, name="import_campaign"),
    path("demo/", demo.demo, name="demo"),
    path("campaigns/<slug:campaign_key>/", include(in_campaign)),
    path("seats/<slug:seat_key>/", include(at_seat)),
]
