# Model-written articles for the test wiki.
Paris: |
  '''Paris''' is the capital and largest city of [[France]]. The river Seine runs through Paris.

  == Food ==
  Bakeries open early, and most sell bread all day.

  == References ==
  A capital guide to Paris, France, second edition.
France: |
  '''France''' is a country in western Europe. The government of France sits in [[Paris]].
Paris, Texas: |
  '''Paris, Texas''' is a small city in Lamar County. It has a tower that wears a cowboy hat.
Texas: "'''Texas''' is a state in the south of the United States."
Barack Obama: |
  '''Barack Obama''' was the 44th president of the United States. Records show that Obama was born in Honolulu, Hawaii.
Obama: "#REDIRECT [[Barack Obama]]"
Kenya: "'''Kenya''' is a country in East Africa. The capital of Kenya is Nairobi."
Smoking: |
  '''Smoking''' is the breathing in of burnt tobacco. Doctors agree that smoking causes lung cancer.
Mercury: "'''Mercury''' may refer to: [[Mercury (planet)]], [[Mercury (element)]]."
Mercury (planet): "'''Mercury''' is the planet nearest to the Sun. The orbit of Mercury takes 88 days."
Mercury (element): "'''Mercury''' is a metal that is liquid in a room. Old thermometers held mercury."
Seine bakeries: "#REDIRECT [[Paris#Food]]"
ताज महल: "'''ताज महल''' आगरा में बना एक मक़बरा है। इसे शाहजहाँ ने बनवाया था।"
मंदिर: "'''मंदिर''' पूजा का स्थान होता है।"
