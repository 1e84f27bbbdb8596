from django.urls import URLPattern, URLResolver, include, path

from rolls.views import characters, demo, fights, panel, screen, settings

of_character = [
    path("controls/", characters.controls, name="controls"),
    path("vitality/", characters.change_vitality, name="vitality"),
    path("gauge/", characters.move_gauge, name="gauge"),
    path("switch/", characters.flip_switch, name="switch"),
    path("condition/", characters.change_condition, name="condition"),
    path("turn/", characters.take_turn, name="turn"),
    path("leave/", fights.leave, name="leave_fight"),
]

in_campaign: list[URLPattern | URLResolver] = [
    path("", screen.screen, name="screen"),
    path("stream/", screen.stream, name="screen_stream"),
    path("panel/", panel.panel, name="panel"),
    path("roll/", panel.roll, name="roll"),
    path("cast/", screen.find_characters, name="find_characters"),
    path("cast/<slug:key>/", include(of_character)),
    path("fight/roster/", fights.roster, name="roster"),
    path("fight/start/", fights.start, name="start_fight"),
    path("fight/join/", fights.join, name="join_fight"),
    path("fight/next/", fights.end_beat, name="next"),
    path("fight/end/", fights.end, name="end_fight"),
    path("settings/", settings.settings, name="settings"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("demo/", demo.demo, name="demo"),
    path("campaigns/<slug:campaign_key>/", include(in_campaign)),
]
