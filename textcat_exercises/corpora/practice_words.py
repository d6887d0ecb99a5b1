"""The words from which the practice corpus is drawn. In each list the first are the commonest."""

EVERYDAY = """
the of to and in that is for it with as on was be this have not are by from but at they
said one would about there people time year new week more think other good know first last way
day make part group number point case fact place world report question reason change problem
example matter plan result small large early late long high low public local general recent
likely clear common open simple whole major final further several month level view idea story
office country city system order line side form issue term area state course end move"""

NEWSGROUPS = {
    "alt.atheism": "god atheists religion belief atheism moral bible faith argument exist claim "
    "truth evidence morality logic theism agnostic doubt secular scripture",
    "sci.med": "doctor disease medical patients treatment pain food health study drug diet "
    "symptoms evidence cancer clinic vitamin therapy infection blood surgery",
    "sci.space": "space orbit launch moon shuttle earth mission rocket satellite solar planet "
    "station study probe lunar telescope fuel crew comet engine",
    "rec.autos": "car engine dealer drive wheels speed miles oil brakes tires price model "
    "gear fuel sedan clutch road warranty mileage garage",
    "comp.graphics": "image graphics file format color software pixel polygon screen render "
    "program viewer display model texture animation palette vector bitmap speed",
    "rec.sport.hockey": "hockey team game season players goal playoff league ice coach puck "
    "score period penalty fans cup goalie trade rink skate",
}

# Each topic's share of the stories, and its words.
NEWSWIRE = {
    "earn": (0.30, "vs cts net shr qtr profit loss revs dividend quarter earnings mln dlrs"),
    "acq": (0.18, "shares stake acquire merger offer company buy bid takeover unit stock dlrs"),
    "money-fx": (0.08, "dollar currency exchange bank yen market central dealers rate foreign"),
    "grain": (0.08, "grain tonnes crop harvest agriculture farm export acres silo cereal"),
    "crude": (0.07, "oil crude barrels opec energy refinery output prices petroleum drilling"),
    "trade": (0.07, "trade deficit tariffs imports export surplus talks goods quota foreign"),
    "interest": (0.06, "rate interest bank prime lending discount pct funds cut central"),
    "ship": (0.04, "port vessels shipping cargo tanker strike freight canal dock tonnes"),
    "coffee": (0.02, "coffee bags quota growers roasters beans export arabica harvest"),
    "gold": (0.02, "gold ounces mine ore bullion mining silver deposit drilling"),
    "cocoa": (0.005, "cocoa buffer beans grindings stock crop butter"),
    "wheat": (0.0, "wheat flour bushels winter durum milling tonnes"),
    "corn": (0.0, "corn maize feed bushels planting acres starch"),
}
# As in Reuters-21578, these topics come only with their parent.
SUBTOPICS = {"grain": ("wheat", "corn")}
